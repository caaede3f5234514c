import java.util.*;

// Optional and Map call the function that they are given once, where they need it.
class Functions {
    static int calls;

    // case absentKeyIsComputed: ok
    //@ ensures \result == 1;
    static int absent(String key) {
        Map<String, List<String>> groups = new HashMap<>();
        groups.computeIfAbsent(key, k -> new ArrayList<>()).add(key);
        return groups.get(key).size();
    }

    // case presentKeyIsLeft: ok
    //@ ensures \result == 1;
    static int present(String key) {
        Map<String, Integer> counts = new HashMap<>();
        counts.put(key, 1);
        return counts.computeIfAbsent(key, k -> 2);
    }

    // case nullRemovesTheKey: error postcondition
    //@ ensures \result;
    static boolean removed(String key) {
        Map<String, Integer> counts = new HashMap<>();
        counts.put(key, 1);
        counts.compute(key, (k, v) -> null);
        return counts.containsKey(key);
    }

    // case actionRunsOnce: ok
    //@ ensures calls == (name.isPresent() ? 1 : 0);
    static void once(Optional<String> name) {
        calls = 0;
        name.ifPresent(it -> calls++);
    }

    // case actionMayNotRun: error postcondition
    //@ ensures calls == 1;
    static void maybe(Optional<String> name) {
        calls = 0;
        name.ifPresent(it -> calls++);
    }

    // case failureIsThrown: ok
    //@ ensures name.isPresent();
    //@ signals_only IllegalStateException;
    static String required(Optional<String> name) { return name.orElseThrow(() -> new IllegalStateException()); }

    // case refusalComesBeforeTheFunction: error postcondition
    //@ ensures calls == 1;
    static void refused(Map<String, Integer> counts) {
        calls = 0;
        try {
            counts.compute("a", (k, v) -> calls = 1);
        } catch (UnsupportedOperationException e) {
            return;
        }
    }

    // case removedAreGone: ok
    //@ ensures \forall int i; 0 <= i < values.size(); values.get(i) != null;
    static void dropNulls(List<String> values) { values.removeIf(it -> it == null); }

    // case testSeesEachRemoval: error postcondition
    //@ requires values.size() == 2;
    //@ ensures values.isEmpty();
    static void dropSurplus(LinkedList<String> values) { values.removeIf(it -> values.size() > 1); }

    // case othersMayGoToo: error postcondition
    //@ ensures values.size() == \old(values.size());
    static void dropAll(List<String> values) { values.removeIf(it -> it == null); }
}

class Sorts {
    record Job(int cost) {}

    // case byAKey: ok
    //@ requires jobs.size() > 1 && (\forall int i; 0 <= i < jobs.size(); jobs.get(i) != null);
    //@ ensures jobs.get(0).cost() <= jobs.get(1).cost();
    static void cheapestFirst(List<Job> jobs) { jobs.sort(Comparator.comparingInt(it -> it == null ? 0 : it.cost())); }

    // case reversed: error postcondition
    //@ requires jobs.size() > 1 && (\forall int i; 0 <= i < jobs.size(); jobs.get(i) != null);
    //@ ensures jobs.get(0).cost() <= jobs.get(1).cost();
    static void dearestFirst(List<Job> jobs) {
        jobs.sort(Comparator.<Job>comparingInt(it -> it == null ? 0 : it.cost()).reversed());
    }

    // case ownHelperHasTheNameOfAModel: ok
    static final class ByLength implements Comparator<String> {
        public int rank(/*@ nullable @*/ String word) { return word == null ? 0 : word.length(); }
        public int compare(/*@ nullable @*/ String a, /*@ nullable @*/ String b) { return Integer.compare(rank(a), rank(b)); }
    }
}
