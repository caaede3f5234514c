// case lambdaStartsPrivateInterface: error postcondition
// A lambda starts an interface that has a private instance method.
public class LambdaStartsPrivateInterface {
    static int n; static int bump() { return ++n; }
    interface I { int X = bump(); void run(); private void p() { } }
    /*@ ensures n == \old(n); @*/ static void m() { I i = () -> { }; }
    public static void main(String[] args) throws Throwable { int k = n; m(); if (n != k) throw new Error("post"); }
}
