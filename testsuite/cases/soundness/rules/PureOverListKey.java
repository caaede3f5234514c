import java.util.*;

// case pureOverListKey: error assertion
// A look-up reads the contents of a key that is a collection.
public class PureOverListKey {
    /*@ ensures true; pure @*/ static int f(Map<List<Integer>, String> m, List<Integer> k) { return m.get(k) == null ? 0 : 1; }
    /*@ ensures true; @*/ static void m(HashMap<List<Integer>, String> m, ArrayList<Integer> k) { int a = f(m, k); k.add(1); assert a == f(m, k); }
    public static void main(String[] args) throws Throwable { var h = new HashMap<List<Integer>, String>(); h.put(List.of(), "a"); m(h, new ArrayList<>()); }
}
