// case specReadsUnsetField: error null
// A contract that reads a non-null field needs it to be set, like code.
public class SpecReadsUnsetField {
    static class C { String s; C() { check(); } /*@ ensures s != null; @*/ void check() { } /*@ ensures true; @*/ int len() { return s.length(); } }
    public static void main(String[] args) throws Throwable { new C().len(); }
}
