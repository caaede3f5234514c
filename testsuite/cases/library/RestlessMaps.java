import java.util.*;

// A map that changes when it is only read promises nothing.
class RestlessMaps {
    // case collectorMayRemoveAKey: error postcondition
    //@ ensures \result == 1;
    static int weak() {
        Map<Object, String> map = new WeakHashMap<>();
        map.clear();
        map.put(new Object(), "a");
        return map.size();
    }

    // case lookUpChangesTheOrder: error postcondition
    //@ ensures \result;
    static boolean byAccess() {
        Map<String, String> map = new LinkedHashMap<>(16, 0.75f, true);
        map.put("a", "1");
        map.put("b", "2");
        Set<String> keys = map.keySet();
        List<String> before = new ArrayList<>(keys);
        map.get("a");
        List<String> after = new ArrayList<>(keys);
        return before.isEmpty() || after.isEmpty() || before.get(0) == after.get(0);
    }

    // case plainMapKeepsItsKey: ok
    //@ ensures \result == 1;
    static int strong() {
        Map<Object, String> map = new HashMap<>();
        map.put(new Object(), "a");
        return map.size();
    }
}
