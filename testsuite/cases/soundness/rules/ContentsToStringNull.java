// case contentsToStringNull: error null
// An overrider of `toString` may give null.
public class ContentsToStringNull {
    /*@ ensures true; @*/ static int m(H h) { return h.name.length(); }
    public static void main(String[] args) throws Throwable { m(new H(new N())); }
}
class H { final String name; H(Object o) { name = o.toString(); } }
class N { public String toString() { return null; } }
