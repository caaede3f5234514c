// A copy has the keys of its source only if none can have changed, and a map may make new entries for each walk.
import java.util.*;

class Copies {
    // case copyOfASetOfStrings: ok
    //@ ensures \result;
    static boolean strings(HashSet<String> names) {
        Set<String> own = new HashSet<>();
        own.add("a");
        return new HashSet<>(own).size() == own.size();
    }

    // case copyOfASetWhoseKeyHasChanged: error postcondition
    //@ ensures \result;
    static boolean lists() {
        List<Integer> first = new ArrayList<>(), second = new ArrayList<>();
        second.add(1);
        Set<List<Integer>> both = new HashSet<>();
        both.add(first);
        both.add(second);
        first.add(1);
        return new HashSet<>(both).size() == both.size();
    }

    // case copyOfAMapWhoseKeysMayChange: error postcondition
    //@ ensures \result;
    static boolean keys(HashMap<List<Integer>, Integer> counts) {
        return new HashMap<>(counts).size() == counts.size();
    }

    // case copiedEntriesHaveNoIdentity: error postcondition
    //@ requires !counts.isEmpty();
    //@ ensures \result;
    static boolean entries(EnumMap<Thread.State, String> counts) {
        Set<Map.Entry<Thread.State, String>> entries = counts.entrySet();
        return new ArrayList<>(entries).get(0) == new ArrayList<>(entries).get(0);
    }

    // case emptyListsMayShareAnIterator: error postcondition
    //@ ensures \result;
    static boolean iterators() {
        Iterator<Object> first = Collections.emptyList().iterator(), second = Collections.emptyList().iterator();
        return first != second;
    }
}

class Orders {
    // case sortedMapIsAskedForItsOwnKind: ok
    //@ normal_behavior ensures true;
    static void own() {
        Map<Integer, Integer> counts = new TreeMap<>();
        counts.put(1, 1);
        counts.get(2);
    }

    // case sortedMapIsAskedForAnotherClass: error exception
    //@ normal_behavior ensures true;
    static void other() {
        Map<Integer, Integer> counts = new TreeMap<>();
        counts.put(1, 1);
        counts.get(1L);
    }

    // case queueMixesTwoClasses: error exception
    //@ normal_behavior ensures true;
    static void mixed() {
        Queue<Object> queue = new PriorityQueue<>();
        queue.add(1);
        queue.add("a");
    }
}

// case genericArrayIsFilledThroughAnObjectArray: error cast
class Packs {
    //@ ensures true;
    static /*@ nullable @*/ String first(List<String>[] lists) {
        return lists.length == 0 || lists[0] == null || lists[0].isEmpty() ? "" : lists[0].get(0);
    }

    @SafeVarargs
    static void spoil(List<String>... lists) {
        Object[] objects = lists;
        objects[0] = List.of(1);
        first(lists);
    }
}
