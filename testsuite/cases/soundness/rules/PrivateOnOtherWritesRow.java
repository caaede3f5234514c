// case privateOnOtherWritesRow: error invariant
// A private method unpacks its receiver, whoever calls it.
public class PrivateOnOtherWritesRow {
    static class T { final int[][] rows = {{1}}; /*@ invariant rows.length == 1 && rows[0] != null && rows[0].length == 1 && rows[0][0] > 0; @*/ int d() { return 10 / rows[0][0]; }
     /*@ ensures \result == rows[0]; pure @*/ int[] row() { return rows[0]; } private void wipe() { row()[0] = 0; } static void z(T t) { t.wipe(); } }
    public static void main(String[] args) throws Throwable { T t = new T(); T.z(t); t.d(); }
}
