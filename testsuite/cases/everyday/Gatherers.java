// A lambda in a comparator, a collector or a fold is given only the elements of its source.
import java.math.BigDecimal;
import java.util.*;
import java.util.stream.*;

class Gatherers {
    //@ invariant true;

    // case comparatorGetsElements: ok
    //@ requires names.holdsNoNull();
    static void byLength(List<String> names) {
        names.sort(Comparator.comparingInt(String::length).thenComparing(String::trim));
    }

    // case comparatorMayGetNull: error null
    static void byLengthOfAny(List<String> names) {
        names.sort(Comparator.comparingInt(String::length));
    }

    // case collectorGetsElements: ok
    //@ requires names.holdsNoNull();
    static Map<Integer, List<String>> grouped(List<String> names) {
        return names.stream().collect(Collectors.groupingBy(String::length));
    }

    // case downstreamCollectorGetsMappedValues: error null
    //@ requires names.holdsNoNull();
    static void mapped(List<String> names) {
        names.stream().collect(Collectors.mapping(name -> (String) null, Collectors.summingInt(String::length)));
    }

    // case foldKeepsASign: ok
    //@ requires \forall int i; 0 <= i < prices.size(); prices.get(i) != null && prices.get(i).signum() >= 0;
    //@ ensures \result.signum() >= 0;
    static BigDecimal sum(List<BigDecimal> prices) {
        return prices.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    // case foldLosesASign: error postcondition
    //@ requires \forall int i; 0 <= i < prices.size(); prices.get(i) != null && prices.get(i).signum() >= 0;
    //@ ensures \result.signum() >= 0;
    static BigDecimal difference(List<BigDecimal> prices) {
        return prices.stream().reduce(BigDecimal.ZERO, BigDecimal::subtract);
    }

    // case mapGivesItsKeysAndValues: ok
    //@ requires labels.holdsNoNull();
    static void print(Map<String, String> labels) {
        labels.forEach((key, label) -> label.length());
    }

    // case mapMayGiveANullValue: error null
    static void printAny(Map<String, String> labels) {
        labels.forEach((key, label) -> label.length());
    }
}

// case viewsThatOnlyReadKeepNullOut: ok
class Labels {
    private final Map<String, String> labels = new HashMap<>();

    void put(String key, String label) { labels.put(key, label.trim()); }

    List<String> all() { return new ArrayList<>(labels.values()); }

    //@ ensures true;
    boolean hasEmpty() { return labels.values().stream().anyMatch(label -> label.isEmpty()); }
}

// case entryLetsNullIn: error null
class ErasedLabels {
    private final Map<String, String> labels = new HashMap<>();

    void put(String key, String label) { labels.put(key, label); }

    void erase() { for (Map.Entry<String, String> entry : labels.entrySet()) entry.setValue(null); }

    //@ ensures true;
    boolean hasEmpty() { return labels.values().stream().anyMatch(label -> label.isEmpty()); }
}
