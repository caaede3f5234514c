// Right programs that lie next to those in rules/.
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

// case constructorWithAFrame: ok
class Buffer {
    int[] data;
    //@ assignable data, data[*];
    //@ ensures \fresh(data) && data.length == 1;
    Buffer() { data = new int[1]; }

    //@ ensures \result == 1;
    static int length() { return new Buffer().data.length; }
}

// case helperSetsTheFieldThatItPromises: ok
class Named {
    private String name;
    Named() { start(); }

    //@ helper ensures name != null;
    private void start() { name = ""; }
}

// case assertionIsAHint: ok
class Hint {
    /*@ pure @*/ static boolean isNotZero(int x) {
        if (x == 0) throw new IllegalArgumentException();
        return true;
    }

    //@ requires x > 0;
    static int divide(int x) {
        assert isNotZero(x);
        return 10 / x;
    }
}

// case functionWritesAnotherCollection: ok
class Sieve {
    //@ requires words.holdsNoNull();
    static List<String> removeEmpty(ArrayList<String> words) {
        List<String> gone = new ArrayList<>();
        words.removeIf(word -> word.isEmpty() && gone.add(word));
        return gone;
    }
}

// case foldOverObjects: ok
class Letters {
    //@ requires words.holdsNoNull();
    static void count(List<String> words) { words.stream().reduce(0, (n, word) -> n + word.length(), (a, b) -> 0); }
}

// case setAllGivesIndices: ok
class Copy {
    //@ requires from.length == to.length;
    static void copy(int[] from, int[] to) { Arrays.setAll(to, i -> from[i]); }
}

// case setAllStartsAtZero: error division
class Shares {
    //@ requires true;
    static void fill(int[] all) { Arrays.setAll(all, i -> 10 / i); }
}

// case mergeFunctionAdds: ok
class Sums {
    //@ requires all.holdsNoNull();
    static void sum(List<Integer> all) { all.stream().collect(Collectors.toMap(x -> x, x -> x, (a, b) -> a + b)); }
}

// case mergeFunctionDivides: error division
class Ratios {
    //@ requires all.holdsNoNull();
    static void divide(List<Integer> all) { all.stream().collect(Collectors.toMap(x -> x, x -> x, (a, b) -> a / b)); }
}

// case privateMethodKeepsTheInvariant: ok
class Rows {
    private final int[] row = {1};
    //@ invariant row.length == 1 && row[0] > 0;
    private void reset() { row[0] = 1; }
    static void reset(Rows rows) { rows.reset(); }
}

// case constructorKeepsAStaticConstraint: ok
class Serial {
    static int last;
    //@ static constraint last >= \old(last);
    Serial() { if (last < 100) last++; }
}

// case limitIsSetBeforeTheFirstInstance: ok
class Limited {
    static final int LIMIT = Integer.parseInt("5");
    static final Limited DEFAULT = new Limited();
    int value;
    //@ invariant value >= LIMIT;
    Limited() { value = LIMIT; }
}

// case compareToFailsOnNull: ok
class Version implements Comparable<Version> {
    int number;
    //@ ensures \result < 0 <==> number < other.number;
    public int compareTo(Version other) { return Integer.compare(number, other.number); }
}

// case compareToMayMeetNull: error postcondition
// A sort passes null elements on, so a `compareTo` that tells null apart is proved for null too.
class Lenient implements Comparable<Lenient> {
    //@ ensures \result == 1;
    public int compareTo(Lenient other) { return other == null ? 0 : 1; }
}
