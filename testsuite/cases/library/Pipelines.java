import java.util.*;
import java.util.function.*;
import java.util.stream.*;

// A stream is a sequence, as long as its functions have no side effects.
class Pipelines {
    // case mappedInOrder: ok
    //@ requires 0 < n < 100;
    //@ ensures \result.length == n && \result[n - 1] == 2 * (n - 1);
    static int[] evens(int n) { return IntStream.range(0, n).map(i -> 2 * i).toArray(); }

    // case closedRangeIsLonger: error postcondition
    //@ requires 0 < n < 100;
    //@ ensures \result.length == n;
    static int[] oneMore(int n) { return IntStream.rangeClosed(0, n).toArray(); }

    // case filterKeepsWhatPasses: ok
    //@ requires words.size() > 0 && words.get(0) != null;
    //@ ensures \result.isPresent();
    static Optional<String> first(List<String> words) { return words.stream().filter(it -> it != null).findFirst(); }

    // case collectedList: ok
    //@ ensures \result.size() == words.size() && \fresh(\result);
    static List<String> copy(List<String> words) { return words.stream().collect(Collectors.toList()); }

    // case setMayBeSmaller: error postcondition
    //@ ensures \result.size() == words.size();
    static Set<String> distinct(List<String> words) { return words.stream().collect(Collectors.toSet()); }

    // case greatestOfAll: ok
    //@ requires marks.length > 0;
    //@ ensures \forall int i; 0 <= i < marks.length; marks[i] <= \result;
    static int best(int[] marks) { return Arrays.stream(marks).max().getAsInt(); }

    // case unknownFunctionMayVary: error postcondition
    //@ ensures \result;
    static boolean twice(int[] marks, IntPredicate test) {
        return IntStream.of(1).anyMatch(test) == IntStream.of(1).anyMatch(test);
    }

    // case randomFunctionVaries: error postcondition
    //@ ensures \result;
    static boolean tossed() {
        IntPredicate toss = it -> Math.random() < 0.5;
        return IntStream.of(1).anyMatch(toss) == IntStream.of(1).anyMatch(toss);
    }

    // case arrayIsReadAtTheEnd: error postcondition
    //@ ensures \result == 1;
    static int late() {
        int[] marks = {1};
        IntStream stream = Arrays.stream(marks);
        marks[0] = 2;
        return stream.sum();
    }

    // case functionIsRunAtTheEnd: error postcondition
    //@ ensures \result == 1;
    static int captured() {
        int[] factor = {1};
        IntStream stream = IntStream.of(1).map(it -> factor[0]);
        factor[0] = 2;
        return stream.sum();
    }

    // case eachElementIsANewObject: error postcondition
    //@ ensures \result;
    static boolean made() {
        List<Object> made = Stream.of("a", "a").map(it -> new Object()).toList();
        return made.size() != 2 || made.get(0) == made.get(1);
    }
}

class Reductions {
    // case functionMakesObjects: error postcondition
    //@ ensures words.size() < 2;
    static String joined(List<String> words) { return words.stream().reduce("", (a, b) -> a + b); }

    // case cheapestOfAll: ok
    //@ requires words.size() > 0 && (\forall int i; 0 <= i < words.size(); words.get(i) != null);
    //@ ensures \forall int i; 0 <= i < words.size(); \result.length() <= words.get(i).length();
    static String shortest(List<String> words) {
        return words.stream().min(Comparator.comparingInt(it -> it == null ? 0 : it.length())).get();
    }
}
