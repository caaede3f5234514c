// Equal is not identical, equality of mutable objects changes, and some collections do not use equals.
import java.io.StringWriter;
import java.util.*;

class Identity {
    // case twoResultsAreEqual: ok
    //@ ensures \result;
    static boolean twoResultsAreEqual(String text) {
        return text.trim().equals(text.trim());
    }

    // case twoResultsAreNotOneObject: error postcondition
    //@ ensures \result;
    static boolean twoResultsAreNotOneObject(String text) {
        return text.trim() == text.trim();
    }

    // case twoLargeBoxes: error postcondition
    //@ ensures \result;
    static boolean twoLargeBoxes(int n) {
        return Integer.valueOf(n) == Integer.valueOf(n);
    }

    // case twoArraysOfOneString: error postcondition
    //@ ensures \result;
    static boolean twoArraysOfOneString(String text) {
        return text.toCharArray() == text.toCharArray();
    }

    // case aResultInASpec: ok
    //@ ensures \result.equals(text.trim());
    static String aResultInASpec(String text) {
        return text.trim();
    }

    // case equalityOfListsChanges: error postcondition
    //@ requires left.equals(right);
    //@ ensures left.equals(right);
    static void equalityOfListsChanges(ArrayList<String> left, Object right) {
        left.add("more");
    }

    // case equalityOfObjectsChanges: error postcondition
    //@ requires left.equals(right);
    //@ ensures left.equals(right);
    static void equalityOfObjectsChanges(Object left, ArrayList<String> right) {
        right.add("more");
    }

    // case aWriterChangesItsText: error postcondition
    //@ ensures \result;
    static boolean aWriterChangesItsText() {
        StringWriter writer = new StringWriter();
        String before = writer.toString();
        writer.write("more");
        return before.equals(writer.toString());
    }

    // case aComparatorMergesKeys: error postcondition
    //@ ensures \result == 2;
    static int aComparatorMergesKeys() {
        Set<String> words = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        words.add("a");
        words.add("A");
        return words.size();
    }

    // case identitySplitsKeys: error postcondition
    //@ ensures \result;
    static boolean identitySplitsKeys(String key) {
        Map<String, String> map = new IdentityHashMap<>();
        map.put(key, key);
        return map.containsKey(new String(key));
    }

    // case aHeapIsNotFirstInFirstOut: error postcondition
    //@ ensures \result == a;
    static int aHeapIsNotFirstInFirstOut(int a, int b) {
        Queue<Integer> queue = new PriorityQueue<>();
        queue.add(a);
        queue.add(b);
        return queue.remove();
    }

    // case aDequeIs: ok
    //@ normal_behavior
    //@   ensures \result == a;
    static int aDequeIs(int a, int b) {
        Queue<Integer> queue = new ArrayDeque<>();
        queue.add(a);
        queue.add(b);
        return queue.remove();
    }
}
