// What a stream is known to give, through its collectors and when its functions write.
import java.util.*;
import java.util.stream.*;

class StreamResults {
    // case filteredList: ok
    // A list of elements that are not null holds no null.
    //@ ensures \result.holdsNoNull();
    static List<String> filteredList(List<String> l) {
        return l.stream().filter(Objects::nonNull).toList();
    }

    // case unfilteredList: error postcondition
    //@ ensures \result.holdsNoNull();
    static List<String> unfilteredList(List<String> l) {
        return l.stream().filter(s -> true).toList();
    }

    // case filteredSet: ok
    // So does a set.
    //@ ensures \result.holdsNoNull();
    static Set<String> filteredSet(List<String> l) {
        return l.stream().map(s -> s == null ? "" : s).collect(Collectors.toSet());
    }

    // case setMappedToNull: error postcondition
    //@ ensures \result.holdsNoNull();
    static Set<String> setMappedToNull(List<String> l) {
        return l.stream().map(s -> s == null ? null : s).collect(Collectors.toSet());
    }

    // case halfIsThere: ok
    // A partition has both keys, and either half may be empty.
    //@ requires l.holdsNoNull();
    //@ ensures \result >= 0;
    static int halfIsThere(List<String> l) {
        return l.stream().collect(Collectors.partitioningBy(String::isEmpty)).get(true).size();
    }

    // case halfMayBeEmpty: error postcondition
    //@ requires l.holdsNoNull();
    //@ ensures \result > 0;
    static int halfMayBeEmpty(List<String> l) {
        return l.stream().collect(Collectors.partitioningBy(String::isEmpty)).get(true).size();
    }

    // case halvesAddUp: ok
    // Each element is in one half.
    //@ requires l.holdsNoNull();
    //@ ensures \result == l.size();
    static int halvesAddUp(List<String> l) {
        var halves = l.stream().collect(Collectors.partitioningBy(String::isEmpty));
        return halves.get(true).size() + halves.get(false).size();
    }

    // case oneHalfTwice: error postcondition
    //@ requires l.holdsNoNull();
    //@ ensures \result == l.size();
    static int oneHalfTwice(List<String> l) {
        var halves = l.stream().collect(Collectors.partitioningBy(String::isEmpty));
        return halves.get(true).size() + halves.get(true).size();
    }

    // case groupMember: ok
    // The members of a group are elements of the stream.
    //@ requires l.holdsNoNull();
    static int groupMember(List<String> l, int n) {
        Map<Integer, List<String>> groups = l.stream().collect(Collectors.groupingBy(s -> 1));
        return groups.containsKey(n) ? groups.get(n).get(0).length() : 0;
    }

    // case groupMemberMayBeNull: error null
    //@ requires true;
    static int groupMemberMayBeNull(List<String> l, int n) {
        Map<Integer, List<String>> groups = l.stream().collect(Collectors.groupingBy(s -> 1));
        return groups.containsKey(n) ? groups.get(n).get(0).length() : 0;
    }

    // case groupCount: ok
    // The count of a group is at least one.
    //@ requires l.holdsNoNull();
    //@ ensures \result >= 1;
    static long groupCount(List<String> l) {
        return l.stream().collect(Collectors.groupingBy(String::length, Collectors.counting())).getOrDefault(3, 9L);
    }

    // case groupCountMayBeOne: error postcondition
    //@ requires l.holdsNoNull();
    //@ ensures \result >= 2;
    static long groupCountMayBeOne(List<String> l) {
        return l.stream().collect(Collectors.groupingBy(String::length, Collectors.counting())).getOrDefault(3, 9L);
    }

    // case suppliedCollection: ok
    // A collector with a supplier gives what that gives.
    //@ requires true;
    static List<String> suppliedCollection(List<String> l) {
        return l.stream().filter(Objects::nonNull).collect(Collectors.toCollection(ArrayList::new));
    }

    // case suppliedNull: error null
    //@ requires true;
    static List<String> suppliedNull(List<String> l) {
        return l.stream().filter(Objects::nonNull).collect(Collectors.toCollection(() -> (List<String>) null));
    }

    // case suppliedMap: ok
    // So does one with a map factory.
    //@ requires l.holdsNoNull();
    static Map<Integer, Long> suppliedMap(List<String> l) {
        return l.stream().collect(Collectors.groupingBy(String::length, TreeMap::new, Collectors.counting()));
    }

    // case suppliedNullMap: error null
    //@ requires l.holdsNoNull();
    static Map<Integer, Long> suppliedNullMap(List<String> l) {
        return l.stream().collect(Collectors.groupingBy(String::length, () -> null, Collectors.counting()));
    }

    // case finished: ok
    // A finisher decides whether the result is null.
    //@ requires true;
    static List<String> finished(List<String> l) {
        return l.stream().collect(Collectors.collectingAndThen(Collectors.toList(), Collections::unmodifiableList));
    }

    // case finishedAsNull: error null
    //@ requires true;
    static List<String> finishedAsNull(List<String> l) {
        return l.stream().collect(Collectors.collectingAndThen(Collectors.toList(), it -> null));
    }

    // case lines: ok
    // No line of a string is null, but there may be none.
    //@ ensures \result >= 0;
    static int lines(String text) {
        return text.lines().map(String::trim).toList().size();
    }

    // case linesMayBeNone: error postcondition
    //@ ensures \result > 0;
    static int linesMayBeNone(String text) {
        return text.lines().map(String::trim).toList().size();
    }

    // case characters: ok
    // The stream has the characters of the string.
    //@ ensures \result && !s.isEmpty() ==> s.charAt(0) >= '0';
    static boolean characters(String s) {
        return s.chars().allMatch(c -> c >= '0');
    }

    // case charactersTooLow: error postcondition
    //@ ensures \result && !s.isEmpty() ==> s.charAt(0) >= '0';
    static boolean charactersTooLow(String s) {
        return s.chars().anyMatch(c -> c >= '0');
    }

    // case average: ok
    // The average of numbers that are not negative is not negative.
    //@ requires l.holdsNoNull();
    //@ ensures \result >= 0;
    static double average(List<String> l) {
        return l.stream().mapToInt(String::length).average().orElse(0);
    }

    // case averageOfNegatives: error postcondition
    //@ requires l.holdsNoNull();
    //@ ensures \result >= 0;
    static double averageOfNegatives(List<String> l) {
        return l.stream().mapToInt(s -> s.length() - 1).average().orElse(0);
    }

    // case rolls: ok
    // A function that writes cannot change the length of a range.
    //@ requires n >= 0;
    //@ ensures \result.length == n;
    static int[] rolls(int n, Random r) {
        return IntStream.range(0, n).map(i -> r.nextInt(6)).toArray();
    }

    // case someRolls: error postcondition
    //@ requires n >= 0;
    //@ ensures \result.length == n;
    static int[] someRolls(int n, Random r) {
        return IntStream.range(0, n).filter(i -> r.nextBoolean()).toArray();
    }

    // case generated: ok
    // An endless stream reaches its limit.
    //@ requires n >= 0;
    //@ ensures \result.size() == n;
    static List<Integer> generated(int n, Random r) {
        return Stream.generate(() -> r.nextInt()).limit(n).toList();
    }

    // case iteratedToAnEnd: error postcondition
    //@ requires n >= 0;
    //@ ensures \result.size() == n;
    static List<Integer> iteratedToAnEnd(int n, Random r) {
        return Stream.iterate(0, i -> r.nextBoolean(), i -> 1).limit(n).toList();
    }

    // case statistics: ok
    // There are statistics of any stream, but their figures are unknown.
    //@ ensures \result <= Integer.MAX_VALUE;
    static int statistics(int[] a) {
        return Arrays.stream(a).summaryStatistics().getMax();
    }

    // case statisticsFigure: error postcondition
    //@ ensures \result <= 0;
    static int statisticsFigure(int[] a) {
        return Arrays.stream(a).summaryStatistics().getMax();
    }
}
