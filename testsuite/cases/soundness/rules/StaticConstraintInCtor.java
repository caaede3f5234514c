// case staticConstraintInCtor: error invariant
// A static constraint binds constructors.
public class StaticConstraintInCtor {
    static class C { static int n = 5; /*@ static constraint n >= \old(n); @*/ C() { n = 0; } }
    public static void main(String[] args) throws Throwable { int k = C.n; new C(); if (C.n < k) throw new Error("constraint"); }
}
