// case staticConstraintOverrider: error assertion|invariant
// A static constraint is not known of an overrider in another class.
public class StaticConstraintOverrider {
    static class B { static int n; /*@ static constraint n != \old(n); @*/ int y; /*@ ensures true; @*/ void f() { n = n == 0 ? 1 : 0; y++; } }
    static class S extends B { void f() { y++; } }
    /*@ ensures true; @*/ static void m(B b) { int k = B.n; b.f(); assert B.n != k; }
    public static void main(String[] args) throws Throwable { m(new S()); }
}
