// Comparators that the library makes from functions.
import java.util.*;

class MadeComparators {
    record Score(int points, int age) {}

    // case reversed: ok
    // Each call of reversed turns the order round.
    //@ requires l.holdsNoNull();
    //@ ensures \forall int i; 0 < i < \result.size(); \result.get(i - 1).points() >= \result.get(i).points();
    static List<Score> reversed(List<Score> l) {
        return l.stream().sorted(Comparator.comparingInt(Score::points).reversed()).toList();
    }

    // case reversedTwice: error postcondition
    //@ requires l.holdsNoNull();
    //@ ensures \forall int i; 0 < i < \result.size(); \result.get(i - 1).points() >= \result.get(i).points();
    static List<Score> reversedTwice(List<Score> l) {
        return l.stream().sorted(Comparator.comparingInt(Score::points).reversed().reversed()).toList();
    }

    // case firstKey: ok
    // Only the first key is in order.
    //@ requires l.holdsNoNull();
    //@ ensures \forall int i; 0 < i < \result.size(); \result.get(i - 1).points() <= \result.get(i).points();
    static List<Score> firstKey(List<Score> l) {
        return l.stream().sorted(Comparator.comparingInt(Score::points).thenComparingInt(Score::age)).toList();
    }

    // case secondKey: error postcondition
    //@ requires l.holdsNoNull();
    //@ ensures \forall int i; 0 < i < \result.size(); \result.get(i - 1).points() <= \result.get(i).points();
    static List<Score> secondKey(List<Score> l) {
        return l.stream().sorted(Comparator.comparingInt(Score::age).thenComparingInt(Score::points)).toList();
    }

    // case compared: ok
    // The sign of a comparison follows the keys.
    //@ ensures \result ==> a.points() >= b.points();
    static boolean compared(Score a, Score b) {
        return Comparator.comparingInt(Score::points).compare(a, b) >= 0;
    }

    // case comparedStrictly: error postcondition
    //@ ensures \result ==> a.points() > b.points();
    static boolean comparedStrictly(Score a, Score b) {
        return Comparator.comparingInt(Score::points).compare(a, b) >= 0;
    }

    // case byValue: ok
    // A comparator of entries keeps their number.
    //@ requires m.holdsNoNull();
    //@ ensures \result.size() <= 3;
    static List<String> byValue(Map<String, Integer> m) {
        return m.entrySet().stream().sorted(Map.Entry.comparingByValue()).limit(3).map(Map.Entry::getKey).toList();
    }

    // case byValueTooMany: error postcondition
    //@ requires m.holdsNoNull();
    //@ ensures \result.size() <= 3;
    static List<String> byValueTooMany(Map<String, Integer> m) {
        return m.entrySet().stream().sorted(Map.Entry.comparingByValue()).limit(4).map(Map.Entry::getKey).toList();
    }

    // case maxByDouble: ok
    // With a comparator that writes nothing, a stream that is not empty has a maximum.
    //@ requires !l.isEmpty() && l.holdsNoNull();
    static String maxByDouble(List<String> l) {
        return l.stream().max(Comparator.comparingDouble(String::length)).get();
    }

    // case maxOfNothing: error precondition
    //@ requires l.holdsNoNull();
    static String maxOfNothing(List<String> l) {
        return l.stream().max(Comparator.comparingDouble(String::length)).get();
    }

    // case ignoringCase: ok
    // A sort with a comparator of the library keeps the size, but not the places.
    //@ requires !l.isEmpty();
    //@ ensures l.size() == \old(l.size());
    static void ignoringCase(List<String> l) {
        l.sort(Comparator.nullsFirst(String.CASE_INSENSITIVE_ORDER));
    }

    // case ignoringCaseMoves: error postcondition
    //@ requires !l.isEmpty();
    //@ ensures l.get(0) == \old(l.get(0));
    static void ignoringCaseMoves(List<String> l) {
        l.sort(Comparator.nullsFirst(String.CASE_INSENSITIVE_ORDER));
    }

    // case least: ok
    // The least element has the least key.
    //@ requires !l.isEmpty() && l.holdsNoNull();
    //@ ensures \result.points() <= l.get(0).points();
    static Score least(List<Score> l) {
        return Collections.min(l, Comparator.comparingInt(Score::points));
    }

    // case greatest: error postcondition
    //@ requires !l.isEmpty() && l.holdsNoNull();
    //@ ensures \result.points() <= l.get(0).points();
    static Score greatest(List<Score> l) {
        return Collections.max(l, Comparator.comparingInt(Score::points));
    }

    // case greatestEntry: ok
    // An empty map has no greatest entry.
    //@ requires !m.isEmpty() && m.holdsNoNull();
    static int greatestEntry(HashMap<String, Integer> m) {
        return Collections.max(m.entrySet(), Map.Entry.comparingByValue()).getValue();
    }

    // case greatestOfNoEntries: error precondition
    //@ requires m.holdsNoNull();
    static int greatestOfNoEntries(HashMap<String, Integer> m) {
        return Collections.max(m.entrySet(), Map.Entry.comparingByValue()).getValue();
    }
}
