// case matchExceptionToString: error division
// A record pattern prints what its accessor throws.
public class MatchExceptionToString {
    static int n; static class X extends RuntimeException { public String toString() { n = 0; return ""; } }
    record R(int v) { public int v() { throw new X(); } }
    /*@ ensures true; @*/ static int m(R r) { n = 1; try { if (r instanceof R(int v)) return 1; } catch (MatchException e) { } return 10 / n; }
    public static void main(String[] args) throws Throwable { m(new R(1)); }
}
