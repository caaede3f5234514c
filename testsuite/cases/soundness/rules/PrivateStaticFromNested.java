// case privateStaticFromNested: error invariant
// A private static method unpacks its class.
public class PrivateStaticFromNested {
    static class T { static final int[][] R = {{1}}; /*@ static invariant R.length == 1 && R[0] != null && R[0].length == 1 && R[0][0] > 0; @*/ static int d() { return 10 / R[0][0]; }
     /*@ ensures \result == R[0]; pure @*/ static int[] row() { return R[0]; } private static void wipe() { row()[0] = 0; } }
    static void z() { T.wipe(); }
    public static void main(String[] args) throws Throwable { z(); T.d(); }
}
