// case prologueThisWrites: error assertion
// A field that is assigned before `this(...)` is not empty there.
public class PrologueThisWrites {
    static class C { int[] f; C(int[] a) { this.f = a; this(); } /*@ helper @*/ private C() { if (f == null) f = new int[1]; if (f.length > 0) f[0] = 7; } }
    /*@ requires a.length > 0; @*/ static void m(int[] a) { a[0] = 1; new C(a); assert a[0] == 1; }
    public static void main(String[] args) throws Throwable { m(new int[1]); }
}
