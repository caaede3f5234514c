// case pureFinalInCtor: error assertion
// In a constructor, a query may see a final field change.
public class PureFinalInCtor {
    static class C { final int f; /*@ ensures true; pure @*/ int q() { return f; } C() { int a = q(); f = 5; int b = q(); /*@ assert true; @*/ assert a == b; } }
    public static void main(String[] args) throws Throwable { new C(); }
}
