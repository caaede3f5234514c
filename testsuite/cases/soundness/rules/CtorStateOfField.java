// case ctorStateOfField: error postcondition
// A constructor's postcondition uses up no state through the fields of the object that it makes.
public class CtorStateOfField {
    static class T { int n = 1;
    //: define full = n:pos;
    //: ensures + full
    T() { } }
    static class C { private final T t;
    //: ensures + t:full
    C() { t = new T(); } }
    /*@ ensures \result == 1; @*/ static int m() { C c = new C(); return 0; }
    public static void main(String[] args) throws Throwable { if (m() != 1) throw new Error("post"); }
}
