import java.util.*;
import java.util.function.*;
import java.util.stream.*;

// The JDK passes a lambda only what it was given: an operand, an element of one, or the result of another function.
class GivenNull {
    static class Link {
        /*@ nullable @*/ Link next;
    }

    // case sortedBlankArray: error null
    //@ requires true;
    static void sortedBlankArray() {
        String[] words = new String[2];
        Arrays.sort(words, (x, y) -> x.length() - y.length());
    }

    // case sortedFullArray: ok
    //@ requires \nonnullelements(words);
    static void sortedFullArray(String[] words) {
        Arrays.sort(words, (x, y) -> x.length() - y.length());
    }

    // case nullValues: error null
    //@ requires true;
    static void nullValues(Map<String, Integer> stock) {
        stock.entrySet().stream().sorted(Map.Entry.comparingByValue((a, b) -> a - b)).toList();
    }

    // case objectValues: ok
    //@ requires stock.holdsNoNull();
    static void objectValues(Map<String, Integer> stock) {
        stock.entrySet().stream().sorted(Map.Entry.comparingByValue((a, b) -> a - b)).toList();
    }

    // case restMayBeNull: error null
    //@ requires true;
    static void restMayBeNull(List<String> words) {
        words.iterator().forEachRemaining(x -> x.length());
    }

    // case restIsNotNull: ok
    //@ requires words.holdsNoNull();
    static void restIsNotNull(List<String> words) {
        words.iterator().forEachRemaining(x -> x.length());
    }

    // case chainEnds: error null
    //@ requires true;
    static void chainEnds(Link first) {
        Stream.iterate(first, x -> x.next).limit(5).toList();
    }

    // case chainGrows: ok
    //@ requires true;
    static void chainGrows() {
        Stream.iterate("a", x -> x.concat("a")).limit(5).toList();
    }

    // case keyMayBeNull: error null
    //@ requires words.holdsNoNull();
    static void keyMayBeNull(List<String> words, Map<String, String> names) {
        words.sort(Comparator.comparing(x -> names.get(x), (p, q) -> p.length() - q.length()));
    }

    // case keyIsNotNull: ok
    //@ requires words.holdsNoNull();
    static void keyIsNotNull(List<String> words) {
        words.sort(Comparator.comparing(x -> x.trim(), (p, q) -> p.length() - q.length()));
    }

    // case mappedToNull: error null
    //@ requires words.holdsNoNull();
    static void mappedToNull(List<String> words, Map<String, String> names) {
        words.stream().collect(Collectors.groupingBy(x -> x,
                Collectors.mapping(x -> names.get(x), Collectors.summingInt(s -> s.length()))));
    }

    // case mappedToText: ok
    //@ requires words.holdsNoNull();
    static void mappedToText(List<String> words) {
        words.stream().collect(Collectors.groupingBy(x -> x,
                Collectors.mapping(x -> x.trim(), Collectors.summingInt(s -> s.length()))));
    }

    // case nullIdentity: error null
    //@ requires true;
    static void nullIdentity() {
        Stream.of(1).reduce((String) null, (p, q) -> p.concat("x"), (p, q) -> p);
    }

    // case gathersNull: error null
    //@ requires true;
    static void gathersNull() {
        Stream.of(1, 2).reduce("", (a, b) -> a.isEmpty() ? null : a, (a, b) -> a);
    }

    // case gathersText: ok
    //@ requires true;
    static void gathersText() {
        Stream.of(1, 2).reduce("", (a, b) -> a.isEmpty() ? "x" : a, (a, b) -> a);
    }

    // case finishesNull: error null
    //@ requires true;
    static void finishesNull() {
        Stream.of("a").collect(Collectors.collectingAndThen(
                Collectors.reducing((String) null, (p, q) -> q), s -> s.length()));
    }

    // case finishesText: ok
    //@ requires true;
    static void finishesText() {
        Stream.of("a").collect(Collectors.collectingAndThen(Collectors.reducing("", (p, q) -> q), s -> s.length()));
    }

    // case secondUse: error null
    // Each call that runs the lambda is checked.
    //@ requires first.holdsNoNull() && first != second;
    static void secondUse(List<String> first, List<String> second) {
        Comparator<String> byLength = (x, y) -> x.length() - y.length();
        first.sort(byLength);
        second.sort(byLength);
    }

    // case bothUses: ok
    //@ requires true;
    static void bothUses() {
        Comparator<String> byLength = (x, y) -> x.length() - y.length();
        List<String> first = new ArrayList<>(List.of("a")), second = new ArrayList<>(List.of("b"));
        first.sort(byLength);
        second.sort(byLength);
    }
}
