// case lateInitCapturesFresh: error assertion
// A class that starts late may keep a new object.
public class LateInitCapturesFresh {
    static int[] cur = new int[1];
    static class B { static int[] x = cur; }
    /*@ ensures true; @*/ static void m() { int[] a = new int[1]; cur = a; if (B.x.length > 0) B.x[0] = 5; assert a[0] == 0; }
    public static void main(String[] args) throws Throwable { m(); }
}
