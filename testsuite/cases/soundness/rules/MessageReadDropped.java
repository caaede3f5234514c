// case messageReadDropped: error assertion
// What is printed into a field of an exception is read.
public class MessageReadDropped {
    static class E extends RuntimeException { final String t; E(String t) { this.t = t; } }
    static class C { int x; public String toString() { return x == 0 ? "" : "x"; } void fail() { throw new E(toString()); }
     /*@ ensures true; pure @*/ int len() { try { fail(); return -1; } catch (E e) { return e.t.length(); } } }
    /*@ ensures true; @*/ static void m(C c) { c.x = 0; int a = c.len(); c.x = 1; assert a == c.len(); }
    public static void main(String[] args) throws Throwable { m(new C()); }
}
