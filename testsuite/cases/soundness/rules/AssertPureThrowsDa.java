// case assertPureThrowsDa: error division
// An assertion may be off, so nothing follows from its evaluation not throwing.
public class AssertPureThrowsDa {
    /*@ pure @*/ static boolean check(int x) { if (x == 0) throw new IllegalArgumentException(); return true; }
    /*@ ensures true; @*/ static int m(int x) { assert check(x); return 10 / x; }
    public static void main(String[] args) throws Throwable { m(0); }
}
