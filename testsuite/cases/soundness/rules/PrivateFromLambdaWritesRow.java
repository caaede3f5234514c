// case privateFromLambdaWritesRow: error invariant
// A private method unpacks its receiver, also when a lambda calls it.
public class PrivateFromLambdaWritesRow {
    static class T { final int[][] rows = {{1}}; /*@ invariant rows.length == 1 && rows[0] != null && rows[0].length == 1 && rows[0][0] > 0; @*/ int d() { return 10 / rows[0][0]; }
     private int[] row() { return rows[0]; } private void wipe() { row()[0] = 0; } Runnable later() { return () -> wipe(); } }
    public static void main(String[] args) throws Throwable { T t = new T(); t.later().run(); t.d(); }
}
