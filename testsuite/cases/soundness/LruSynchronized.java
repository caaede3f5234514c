// A map that evicts does so behind synchronizedMap too.
// case lruSynchronized: error precondition|postcondition|assertion|invariant|exception|frame|null|bounds|division|cast|undefined|exposed
import java.util.*;

class LruSynchronized {
    static class Lru extends LinkedHashMap<String, Boolean> {
        protected boolean removeEldestEntry(Map.Entry<String, Boolean> e) { return size() > 1; }
    }

    //@ ensures \result;
    static boolean claim() {
        Map<String, Boolean> s = Collections.synchronizedMap(new Lru());
        if (s instanceof Lru) return true;
        s.put("a", true);
        s.put("b", true);
        return s.containsKey("a");
    }

    public static void main(String[] args) throws Exception {
        if (!claim()) throw new AssertionError("claim() returned false");
    }
}
