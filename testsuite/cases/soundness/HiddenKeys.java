// A key is found again only if nothing can have changed what it equals, and its `equals` keeps the laws.
import java.util.*;

class HiddenKeys {
    record Anything(Object value) {}

    record Name(String value) {}

    static final class Narrowed {
        final int value;

        Narrowed(int value) { this.value = value; }

        public boolean equals(/*@ nullable @*/ Object other) {
            return other instanceof Narrowed it && Objects.equals((long) value, it.value);
        }

        public int hashCode() { return value; }
    }

    static void grow(List<Integer> list) { for (int i = 0; i < 2; i++) list.add(i); }

    static Runnable growing(List<Integer> list) { return () -> grow(list); }

    // case calleeChangesAnyKey: error postcondition
    //@ ensures \result;
    static <T> boolean afterACall(T key, Runnable action) {
        Set<T> keys = new HashSet<>();
        keys.add(key);
        action.run();
        return keys.contains(key);
    }

    // case componentChanges: error postcondition
    //@ ensures \result;
    static boolean ofAnything(List<Integer> list) {
        Anything key = new Anything(list);
        Set<Anything> keys = new HashSet<>();
        keys.add(key);
        list.add(1);
        return keys.contains(key);
    }

    // case componentIsFixed: ok
    //@ ensures \result;
    static boolean ofName(Name key, ArrayList<Integer> list) {
        Set<Name> keys = new HashSet<>();
        keys.add(key);
        list.add(1);
        return keys.contains(key);
    }

    // case boxesDiffer: error postcondition
    //@ ensures \result;
    static boolean ofNarrowed(Narrowed key) { return List.of(key).contains(key); }

    // case timestampIsADate: error postcondition
    //@ ensures \result;
    static boolean ofDates(Date a) {
        Date b = new java.sql.Timestamp(0);
        return List.of(a).contains(b) == List.of(b).contains(a);
    }
}
