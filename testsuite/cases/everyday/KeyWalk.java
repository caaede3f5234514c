// A key from a walk of a map is in that map.
import java.util.*;
class KeyWalk {
    // case keys: ok
    //@ requires !m.containsKey(null) && (\forall String k; m.containsKey(k); m.get(k) != null);
    static int keys(Map<String, String> m) { int n = 0; for (String k : m.keySet()) n += m.get(k).length(); return n; }
    // case entries: ok
    //@ requires !m.containsKey(null) && (\forall String k; m.containsKey(k); m.get(k) != null);
    static long entries(Map<String, Integer> m) { long t = 0; for (var e : m.entrySet()) t += e.getValue(); return t; }
    // case firstKey: ok
    //@ requires !m.isEmpty() && !m.containsKey(null) && (\forall String k; m.containsKey(k); m.get(k) != null);
    static String firstKey(TreeMap<String, String> m) { return m.get(m.firstKey()); }
}
