// A view and what it shows change together, in both directions, and nothing else changes with them.
import java.util.*;

class Views {
    // case aMapChangesItsKeySet: error postcondition
    //@ ensures \result == 0;
    static int aMapChangesItsKeySet() {
        Map<String, String> map = new HashMap<>();
        Set<String> keys = map.keySet();
        map.put("a", "b");
        return keys.size();
    }

    // case valuesChangeTheirMap: error postcondition
    //@ ensures \result == 1;
    static int valuesChangeTheirMap() {
        Map<String, String> map = new HashMap<>();
        map.put("a", "b");
        map.values().clear();
        return map.size();
    }

    // case aSubListChangesItsList: error postcondition
    //@ requires list.size() == 3;
    //@ ensures list.size() == 3;
    static void aSubListChangesItsList(ArrayList<String> list) {
        list.subList(0, 2).clear();
    }

    // case aListChangesItsWrapper: error postcondition
    //@ ensures \result;
    static boolean aListChangesItsWrapper() {
        List<String> list = new ArrayList<>();
        List<String> wrapper = Collections.unmodifiableList(list);
        list.add("a");
        return wrapper.isEmpty();
    }

    // case anArrayChangesItsList: error postcondition
    //@ ensures \result == first;
    static /*@ nullable @*/ String anArrayChangesItsList(String first, String second) {
        String[] array = {first};
        List<String> list = Arrays.asList(array);
        array[0] = second;
        return list.get(0);
    }

    // case aListChangesItsArray: error postcondition
    //@ ensures \result == first;
    static /*@ nullable @*/ String aListChangesItsArray(String first, String second) {
        String[] array = {first};
        Arrays.asList(array).set(0, second);
        return array[0];
    }

    // case anIteratorChangesItsList: error postcondition
    //@ requires list.size() == 1;
    //@ ensures list.size() == 1;
    static void anIteratorChangesItsList(ArrayList<String> list) {
        Iterator<String> cursor = list.iterator();
        cursor.next();
        cursor.remove();
    }

    // case anEntryChangesItsMap: error postcondition
    //@ ensures \result == before;
    static /*@ nullable @*/ String anEntryChangesItsMap(String before, String after) {
        Map<String, String> map = new HashMap<>();
        map.put("a", before);
        for (Map.Entry<String, String> entry : map.entrySet()) {
            entry.setValue(after);
        }
        return map.get("a");
    }

    // case helpersThatMakeAndUseViews: ok
    static Set<String> keysOf(Map<String, String> map) {
        return map.keySet();
    }

    static void empty(Set<String> set) {
        set.clear();
    }

    static void emptyThroughKeys(Map<String, String> map) {
        map.keySet().clear();
    }

    // case aViewFromAnotherMethod: error postcondition
    //@ ensures \result == 1;
    static int aViewFromAnotherMethod() {
        Map<String, String> map = new HashMap<>();
        map.put("a", "b");
        empty(keysOf(map));
        return map.size();
    }

    // case aViewInsideAnotherMethod: error postcondition
    //@ ensures \result == 1;
    static int aViewInsideAnotherMethod() {
        Map<String, String> map = new HashMap<>();
        map.put("a", "b");
        emptyThroughKeys(map);
        return map.size();
    }

    // case writingThroughAViewBreaksAFrame: error frame
    //@ assignable \nothing;
    static void writingThroughAViewBreaksAFrame(ArrayList<String> list) {
        list.subList(0, list.size()).clear();
    }

    // case puttingWhileWalkingTheKeys: error precondition
    //@ normal_behavior
    //@   requires map.size() < 1000;
    static void puttingWhileWalkingTheKeys(HashMap<String, String> map) {
        for (String key : map.keySet()) {
            map.put(key + "'", key);
        }
    }

    // case walkingTheKeysIntoAList: ok
    //@ normal_behavior
    //@   ensures map.size() == \old(map.size());
    static List<String> walkingTheKeysIntoAList(HashMap<String, String> map) {
        List<String> keys = new ArrayList<>();
        for (String key : map.keySet()) {
            //@ assert map.containsKey(key);
            keys.add(key);
        }
        return keys;
    }

    // case entriesAreNeverNull: ok
    //@ normal_behavior
    //@   assignable \nothing;
    static void entriesAreNeverNull(Map<String, String> map) {
        for (Map.Entry<String, String> entry : map.entrySet()) {
            System.out.println(entry.getKey() + "=" + entry.getValue());
        }
    }
}

class Frames {
    // case frameOfALoopReachesAView: error assertion
    //@ requires true;
    static void frameOfALoopReachesAView(String first, String second) {
        String[] array = {first};
        List<String> list = Arrays.asList(array);
        //@ loop_assigns i, array[*];
        for (int i = 0; i < 1; i++) array[i] = second;
        assert list.get(0) == first;
    }

    // case frameOfALoopReachesNoOtherView: ok
    //@ requires true;
    static void frameOfALoopReachesNoOtherView(String first, String second) {
        String[] array = {first}, other = {first};
        List<String> list = Arrays.asList(other);
        //@ loop_assigns i, array[*];
        for (int i = 0; i < 1; i++) array[i] = second;
        assert list.get(0) == first;
    }

    // case calleesThatKnowLessOfAList: ok
    //@ assignable any.*;
    static void empty(Iterable<?> any) {
        if (any instanceof List<?> list) list.clear();
    }

    static void relay(List<String> list) { empty(list); }

    // case wholeObjectUnderAWiderType: error postcondition
    //@ ensures list.size() == \old(list.size());
    static void wholeObjectUnderAWiderType(List<String> list) { relay(list); }
}

class Entries {
    static /*@ nullable @*/ Map.Entry<String, String> last;

    static void blank() { last.setValue(null); }

    // case entryIsOnlyRead: ok
    //@ requires true;
    static void entryIsOnlyRead() {
        Map<String, String> map = new HashMap<>();
        map.put("a", "b");
        for (Map.Entry<String, String> entry : map.entrySet()) entry.getKey();
        if (map.containsKey("a")) map.get("a").length();
    }

    // case entryIsLetOut: error null
    //@ requires true;
    static void entryIsLetOut() {
        Map<String, String> map = new HashMap<>();
        map.put("a", "b");
        for (Map.Entry<String, String> entry : map.entrySet()) last = entry;
        blank();
        if (map.containsKey("a")) map.get("a").length();
    }
}
