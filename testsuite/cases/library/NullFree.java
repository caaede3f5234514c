import java.util.*;

// A collection holds no null if it was never given one.
class NullFree {
    // case filledInALoop: ok
    //@ ensures \result.holdsNoNull();
    static Set<String> labels(int count) {
        Set<String> labels = new HashSet<>();
        for (int i = 0; i < count; i++) labels.add("#" + i);
        return labels;
    }

    // case givenANull: error null
    //@ requires true;
    static void lengths(/*@ nullable @*/ String word) {
        Set<String> words = new HashSet<>();
        words.add(word);
        for (String each : words) each.length();
    }

    // case valuesOfAMap: ok
    //@ requires prices.holdsNoNull();
    static long total(Map<String, Integer> prices) {
        long total = 0;
        for (int price : prices.values()) total += price;
        return total;
    }

    // case factReachesTheValues: ok
    //@ requires !prices.containsKey(null);
    //@ requires \forall String name; prices.containsKey(name); prices.get(name) != null && prices.get(name) > 0;
    static void shares(Map<String, Integer> prices) {
        for (var entry : prices.entrySet()) System.out.println(100 / entry.getValue());
    }

    // case nullKeyIsNotCovered: error null|division
    //@ requires \forall String name; prices.containsKey(name); prices.get(name) != null && prices.get(name) > 0;
    static void anyShares(Map<String, Integer> prices) {
        for (var entry : prices.entrySet()) System.out.println(100 / entry.getValue());
    }

    // case factSurvivesANewString: ok
    //@ requires \forall String name; prices.containsKey(name); prices.get(name) != null;
    static int ofNewKey(Map<String, Integer> prices, String name) {
        String key = name + "!";
        return prices.containsKey(key) ? prices.get(key) : 0;
    }
}
