// case ctorFrameReadsNewField: error postcondition
// A constructor's frame names nothing through the fields of the object that it makes.
public class CtorFrameReadsNewField {
    static class C { int[] d; /*@ assignable d, d[*]; ensures \fresh(d); @*/ C() { d = new int[1]; } }
    /*@ ensures \result == 1; @*/ static int m() { C c = new C(); return 0; }
    public static void main(String[] args) throws Throwable { if (m() != 1) throw new Error("post"); }
}
