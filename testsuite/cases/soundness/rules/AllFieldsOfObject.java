// case allFieldsOfObject: error division
// All fields of an `Object` include the elements of an array.
public class AllFieldsOfObject {
    static class C { private final int[] a = new int[1];
     /*@ assignable o.*; @*/ static void clear(Object o) { if (o instanceof int[] x && x.length > 0) x[0] = 0; }
     /*@ ensures true; @*/ void reset() { clear(a); }
     /*@ ensures true; @*/ int m() { a[0] = 1; reset(); return 10 / a[0]; } }
    public static void main(String[] args) throws Throwable { new C().m(); }
}
