// case subInvariantAtBaseContract: error invariant
// A call of an inherited method assumes the invariants of the receiver's own class.
public class SubInvariantAtBaseContract {
    static class B { int x = 1; /*@ ensures \result == x; pure @*/ int get() { return x; } }
    static class S extends B { /*@ invariant x > 0; @*/ }
    /*@ ensures true; @*/ static int div(S s) { return 10 / s.get(); }
    /*@ ensures true; @*/ static void m(S s) { s.x = 0; try { div(s); } finally { s.x = 1; } }
    public static void main(String[] args) throws Throwable { m(new S()); }
}
