// A map that evicts does so behind newSetFromMap too.
// case lruSet: error precondition|postcondition|assertion|invariant|exception|frame|null|bounds|division|cast|undefined|exposed
import java.util.*;

class LruSet {
    static class Lru extends LinkedHashMap<String, Boolean> {
        protected boolean removeEldestEntry(Map.Entry<String, Boolean> e) { return size() > 1; }
    }

    //@ ensures \result;
    static boolean claim() {
        Set<String> s = Collections.newSetFromMap(new Lru());
        if (s == null) return true;
        s.add("a");
        s.add("b");
        return s.contains("a");
    }

    public static void main(String[] args) throws Exception {
        if (!claim()) throw new AssertionError("claim() returned false");
    }
}
