// case helperConstraint: error invariant
// The caller of a helper answers for its receiver's constraints.
public class HelperConstraint {
    static class C { int x = 5; /*@ constraint x >= \old(x); @*/ /*@ helper @*/ void dec() { x = 0; } }
    static void go(C c) { c.dec(); }
    public static void main(String[] args) throws Throwable { C c = new C(); go(c); if (c.x < 5) throw new Error("constraint"); }
}
