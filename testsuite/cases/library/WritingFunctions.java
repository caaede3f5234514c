// What survives a function that writes.
import java.util.*;

class WritingFunctions {
    // case constantSource: ok
    // A source that refuses null gives none, whatever the functions write.
    //@ ensures \result.holdsNoNull();
    static List<String> constantSource(int[] n) {
        return List.of("a").stream().peek(s -> Arrays.fill(n, 0)).toList();
    }

    // case constantSourceMapped: error postcondition
    //@ ensures \result.holdsNoNull();
    static List<String> constantSourceMapped(int[] n) {
        return List.of("a").stream().peek(s -> Arrays.fill(n, 0)).map(s -> (String) null).toList();
    }

    // case readingKey: ok
    // A comparator whose key function writes may change the list.
    //@ requires l.holdsNoNull();
    //@ ensures l.size() == \old(l.size());
    static void readingKey(ArrayList<String> l) {
        l.sort(Comparator.comparingDouble(s -> l.isEmpty() ? 0 : 1));
    }

    // case writingKey: error postcondition
    //@ requires l.holdsNoNull();
    //@ ensures l.size() == \old(l.size());
    static void writingKey(ArrayList<String> l) {
        l.sort(Comparator.comparingDouble(s -> l.add("a") ? 0 : 1));
    }

    // case arrayKeepsLength: ok
    // A function that writes its source changes the number of elements.
    //@ ensures \result == 1;
    static int arrayKeepsLength() {
        List<String> l = new ArrayList<>(List.of("a"));
        return Arrays.stream(new String[] {"a"}).peek(s -> l.add("b")).toArray().length;
    }

    // case listMayGrow: error postcondition|precondition
    //@ ensures \result == 1;
    static int listMayGrow() {
        List<String> l = new ArrayList<>(List.of("a"));
        return l.stream().peek(s -> l.add("b")).toArray().length;
    }
}
