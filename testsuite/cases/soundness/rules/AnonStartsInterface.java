// case anonStartsInterface: error postcondition
// An anonymous class starts its interfaces that have default methods.
public class AnonStartsInterface {
    static int n;
    static int bump() { return ++n; }
    interface I { int X = bump(); default void d() {} }
    /*@ ensures n == \old(n); @*/ static void m() { new I() {}; }
    public static void main(String[] args) throws Throwable { int k = n; m(); if (n != k) throw new Error("post"); }
}
