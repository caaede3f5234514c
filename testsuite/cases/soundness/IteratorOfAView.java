// An iterator that gets out takes the view that it walks with it.
import java.util.*;

class IteratorOfAView {
    // case removalMayChangeAnyMap: error postcondition
    //@ requires keys.hasNext();
    //@ ensures map.size() == \old(map.size());
    static void drop(Iterator<Integer> keys, Map<Integer, Integer> map) {
        keys.next();
        keys.remove();
    }

    static Iterator<Integer> keysOf(Map<Integer, Integer> map) { return map.keySet().iterator(); }
}
