// What a change of many elements keeps, whether it returns or throws.
import java.util.*;

class BulkChanges {
    // case sortKeepsSize: ok
    // A sort that throws keeps the size, but not the order.
    //@ requires !l.isEmpty();
    //@ signals (RuntimeException e) l.size() == \old(l.size());
    static void sortKeepsSize(List<String> l) {
        Collections.sort(l);
    }

    // case sortMayMove: error exception
    //@ requires !l.isEmpty();
    //@ signals (RuntimeException e) l.get(0) == \old(l.get(0));
    static void sortMayMove(List<String> l) {
        Collections.sort(l);
    }

    // case addAllKeeps: ok
    // An addAll that throws has removed nothing.
    static class AddAllKeeps {
        private final Set<String> rights = new HashSet<>(Set.of("read"));
        //@ invariant rights.contains("read");

        //@ requires more.holdsNoNull();
        void change(Collection<String> more) { rights.addAll(more); }
    }

    // case removeAllDoesNot: error invariant
    static class RemoveAllDoesNot {
        private final Set<String> rights = new HashSet<>(Set.of("read"));
        //@ invariant rights.contains("read");

        //@ requires more.holdsNoNull();
        void change(Collection<String> more) { rights.removeAll(more); }
    }

    // case viewShrinksMap: ok
    // A removal through a view only takes entries from the map.
    //@ ensures m.size() <= \old(m.size());
    static void viewShrinksMap(HashMap<String, Integer> m) {
        m.values().removeIf(n -> n == null);
    }

    // case viewMayShrinkMap: error postcondition
    //@ ensures m.size() == \old(m.size());
    static void viewMayShrinkMap(HashMap<String, Integer> m) {
        m.values().removeIf(n -> n == null);
    }

    // case viewAddsNoKey: ok
    // It adds no key, but may take any.
    //@ requires !m.containsKey("a");
    //@ ensures !m.containsKey("a");
    static void viewAddsNoKey(HashMap<String, Integer> m, Set<String> keys) {
        m.keySet().retainAll(keys);
    }

    // case viewMayTakeKey: error postcondition
    //@ requires m.containsKey("a");
    //@ ensures m.containsKey("a");
    static void viewMayTakeKey(HashMap<String, Integer> m, Set<String> keys) {
        m.keySet().retainAll(keys);
    }

    // case removeOther: ok
    // A list keeps the elements that differ from the one removed.
    //@ requires l.contains(a) && !a.equals(b);
    //@ ensures l.contains(a);
    static void removeOther(ArrayList<String> l, String a, String b) {
        l.remove(b);
    }

    // case removeSame: error postcondition
    //@ requires l.contains(a);
    //@ ensures l.contains(a);
    static void removeSame(ArrayList<String> l, String a, String b) {
        l.remove(b);
    }

    // case capped: ok
    // replaceAll keeps the keys, and each value is what the function gives.
    //@ requires m.containsKey("a") && m.get("a") != null;
    //@ ensures m.containsKey("a") && m.get("a") <= 9;
    static void capped(HashMap<String, Integer> m) {
        m.replaceAll((k, n) -> n == null ? 0 : Math.min(n, 9));
    }

    // case cappedHigher: error postcondition
    //@ requires m.containsKey("a") && m.get("a") != null;
    //@ ensures m.containsKey("a") && m.get("a") <= 9;
    static void cappedHigher(HashMap<String, Integer> m) {
        m.replaceAll((k, n) -> n == null ? 0 : Math.min(n, 10));
    }

    // case shuffled: ok
    // A shuffle keeps the elements, but not their places.
    //@ requires l.holdsNoNull() && !l.isEmpty();
    //@ ensures l.holdsNoNull() && l.size() == \old(l.size());
    static void shuffled(List<String> l, Random r) {
        Collections.shuffle(l, r);
    }

    // case shuffledInPlace: error postcondition
    //@ requires l.holdsNoNull() && !l.isEmpty();
    //@ ensures l.holdsNoNull() && l.get(0) == \old(l.get(0));
    static void shuffledInPlace(List<String> l, Random r) {
        Collections.shuffle(l, r);
    }

    // case addedObjects: ok
    // addAll adds just the elements that it is given.
    //@ requires l.holdsNoNull();
    //@ ensures l.holdsNoNull();
    static void addedObjects(List<String> l) {
        Collections.addAll(l, "a", "b");
    }

    // case addedNull: error postcondition
    //@ requires l.holdsNoNull();
    //@ ensures l.holdsNoNull();
    static void addedNull(List<String> l) {
        Collections.addAll(l, "a", null);
    }

    // case setFromIndex: ok
    // setAll gives its function the indices of the array.
    //@ requires a.length == b.length;
    static void setFromIndex(int[] a, int[] b) {
        Arrays.setAll(a, i -> b[i]);
    }

    // case setFromNextIndex: error bounds
    //@ requires a.length == b.length;
    static void setFromNextIndex(int[] a, int[] b) {
        Arrays.setAll(a, i -> b[i + 1]);
    }
}
