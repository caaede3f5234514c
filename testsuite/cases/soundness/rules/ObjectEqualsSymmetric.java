import java.util.*;

// case objectEqualsSymmetric: error assertion
// A set with a comparator may equal one that does not equal it.
public class ObjectEqualsSymmetric {
    /*@ ensures true; @*/ static void m(Object a, Object b) { if (a.equals(b)) assert b.equals(a); }
    public static void main(String[] args) throws Throwable { Set<String> t = new TreeSet<>(String.CASE_INSENSITIVE_ORDER); t.add("a"); m(t, Set.of("A")); }
}
