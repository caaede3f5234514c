// case invariantForAssumed: error invariant
// A contract that names an object's invariant needs it at each call.
public class InvariantForAssumed {
    static class P { int x = 1; /*@ invariant x > 0; @*/ }
    /*@ ensures \invariant_for(p); @*/ static void look(P p) { }
    /*@ ensures \result == 1; @*/ static int m(P p) { p.x = 0; look(p); p.x = 1; return 0; }
    public static void main(String[] args) throws Throwable { if (m(new P()) != 1) throw new Error("post"); }
}
