// case invariantThroughNew: error exposed
// An invariant reads what the constructors in it read.
public class InvariantThroughNew {
    static class C { int x = 1; }
    static class Snap { final int v; /*@ ensures v == c.x; pure @*/ Snap(C c) { v = c.x; } }
    static class H { final C c; /*@ invariant new Snap(c).v > 0; @*/ /*@ requires c.x > 0; @*/ H(C c) { this.c = c; } int d() { return 10 / c.x; } }
    public static void main(String[] args) throws Throwable { C c = new C(); H h = new H(c); c.x = 0; h.d(); }
}
