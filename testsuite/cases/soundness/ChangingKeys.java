// A look-up depends on all that the stored keys read, and an order must take any two keys.
import java.nio.file.Path;
import java.util.*;

class ChangingKeys {
    interface Part { }

    static final class Cell implements Part {
        int value;

        @Override public boolean equals(/*@ nullable @*/ Object other) { return other instanceof Cell it && it.value == value; }

        @Override public int hashCode() { return value; }
    }

    record Key(Part part) { }

    // case storedKeyChanges: error postcondition
    //@ ensures \result;
    static boolean twin() {
        Set<Cell> cells = new HashSet<>();
        Cell stored = new Cell(), twin = new Cell();
        cells.add(stored);
        if (!cells.contains(twin)) return true;
        stored.value = 1;
        return cells.contains(twin);
    }

    // case storedKeyStays: ok
    //@ ensures \result;
    static boolean same() {
        Set<Cell> cells = new HashSet<>();
        Cell stored = new Cell();
        stored.value = 1;
        cells.add(stored);
        return cells.contains(stored);
    }

    // case keyChangesBehindAnInterface: error postcondition
    //@ ensures \result;
    static boolean behind() {
        Cell cell = new Cell();
        Key key = new Key(cell);
        Set<Key> keys = new HashSet<>();
        keys.add(key);
        cell.value = 5;
        return keys.contains(key);
    }

    // case sortOfMixedClasses: error exception
    //@ normal_behavior requires true;
    @SuppressWarnings({"rawtypes", "unchecked"})
    static void mixed() {
        List<Comparable> values = new ArrayList<>();
        values.add(1);
        values.add("a");
        Collections.sort(values);
    }

    // case sortOfStrings: ok
    //@ normal_behavior requires true;
    static void strings() {
        List<String> values = new ArrayList<>();
        values.add("b");
        values.add("a");
        Collections.sort(values);
    }

    // case pathsOfTwoFileSystems: error exception
    //@ normal_behavior requires true;
    static void paths(Path first, Path second) {
        TreeSet<Path> paths = new TreeSet<>();
        paths.add(first);
        paths.add(second);
    }
}
