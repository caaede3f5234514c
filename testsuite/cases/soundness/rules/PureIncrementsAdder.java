// case pureIncrementsAdder: error assertion
// A pure method may change state that no spec models.
public class PureIncrementsAdder {
    /*@ ensures true; pure @*/ static void inc(java.util.concurrent.atomic.LongAdder a) { a.increment(); }
    /*@ ensures true; @*/ static void m(java.util.concurrent.atomic.LongAdder a) { Number n = a; long k = n.longValue(); inc(a); assert k == n.longValue(); }
    public static void main(String[] args) throws Throwable { m(new java.util.concurrent.atomic.LongAdder()); }
}
