// case finalAssignedAfterShared: error exposed
// A final field may change after its object has been handed out.
public class FinalAssignedAfterShared {
    static class P { final C c; /*@ invariant c.v == 0; @*/ /*@ requires c.v == 0; @*/ P(C c) { this.c = c; } int d() { return 10 / (c.v - 5); } }
    static class C { final int v; /*@ nullable @*/ P p; C() { p = new P(this); v = 5; } }
    public static void main(String[] args) throws Throwable { new C().p.d(); }
}
