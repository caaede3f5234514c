// What the JDK does behind its specs.
import java.io.*;
import java.util.*;
import java.util.concurrent.atomic.AtomicInteger;

class Streams {
    // case wrapperClosesItsStream: error postcondition
    //: requires + in:open ensures + in:open
    static void header(Reader in) throws IOException {
        try (BufferedReader lines = new BufferedReader(in)) { lines.readLine(); }
    }

    // case streamClosesItsWrapper: error precondition
    //: requires + in:open
    static void outer(InputStream in) throws IOException {
        BufferedReader lines = new BufferedReader(new InputStreamReader(in));
        in.close();
        lines.readLine();
    }

    // case otherStreamStaysOpen: ok
    //: requires + in:open * other:open ensures + other:open
    static void both(Reader in, Reader other) throws IOException {
        try (BufferedReader lines = new BufferedReader(in)) { lines.readLine(); }
    }

    static void finish(InputStream in) throws IOException { new InputStreamReader(in).close(); }

    // case calleeClosesThroughAWrapper: error precondition
    //: requires + in:open
    static void later(InputStream in) throws IOException {
        finish(in);
        in.read();
    }
}

// case subclasses: ok
class Counting extends HashSet<Integer> {
    int added;

    public boolean add(Integer element) {
        added++;
        return super.add(element);
    }
}

class Recent extends LinkedHashMap<Integer, Integer> {
    protected boolean removeEldestEntry(Map.Entry<Integer, Integer> eldest) { return size() > 1; }
}

class Hooks {
    // case inheritedMethodCallsAnOverrider: error assertion
    //@ requires true;
    static void bulk(Counting set) {
        set.added = 0;
        set.addAll(List.of(1));
        assert set.added == 0;
    }

    // case cacheEvicts: error assertion
    //@ requires true;
    static void evicting() {
        Map<Integer, Integer> cache = new Recent();
        cache.put(1, 1);
        cache.put(2, 2);
        assert cache.containsKey(1);
    }

    // case plainMapKeeps: ok
    //@ requires true;
    static void keeping() {
        Map<Integer, Integer> cache = new LinkedHashMap<>();
        cache.put(1, 1);
        cache.put(2, 2);
        assert cache.containsKey(1);
    }
}

class Unmodelled {
    static /*@ pure @*/ String decode(byte[] bytes) { return new String(bytes); }
    static /*@ pure @*/ String token() { return new Object().toString(); }

    // case constructorReadsItsArgument: error assertion
    //@ requires bytes.length > 0;
    static void decoded(byte[] bytes) {
        String before = decode(bytes);
        bytes[0]++;
        assert before.equals(decode(bytes));
    }

    // case textShowsAnIdentity: error assertion
    //@ requires true;
    static void tokens() { assert token().equals(token()); }

    // case atomicChanges: error assertion
    //@ requires true;
    static void atomic(AtomicInteger counter) {
        Number number = counter;
        long before = number.longValue();
        counter.set(2);
        assert before == number.longValue();
    }
}

class Elements {
    // case onlyObjectsGoIn: ok
    //@ requires true;
    static int counted(String word) {
        Map<String, Integer> counts = new HashMap<>();
        List<Integer> numbers = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            counts.put(word, counts.getOrDefault(word, 0) + 1);
            numbers.add(i);
        }
        int total = 0;
        for (int number : numbers) total += number;
        return total;
    }

    // case nullMayGoIn: error null
    //@ requires true;
    static int summed(/*@ nullable @*/ Integer last) {
        List<Integer> numbers = new ArrayList<>();
        for (int i = 0; i < 5; i++) numbers.add(i < 4 ? Integer.valueOf(i) : last);
        int total = 0;
        for (int number : numbers) total += number;
        return total;
    }
}

// case cloneSharesTheArray: error exposed
class Copied implements Cloneable {
    private final int[] data = {1};
    //@ invariant data[0] > 0;

    public Copied clone() throws CloneNotSupportedException { return (Copied) super.clone(); }

    void set() { data[0] = 2; }
}

// case elementsOfAList: error exposed
class Rows {
    private final List<int[]> rows = new ArrayList<>();
    //@ invariant \forall int i; 0 <= i < rows.size(); rows.get(i) != null && rows.get(i).length == 1 && rows.get(i)[0] > 0;

    void add() {
        int[] row = {1};
        rows.add(row);
        last = row;
    }

    static /*@ nullable @*/ int[] last;

    static void spoil() { if (last != null && last.length > 0) last[0] = 0; }
}

// case writtenThroughAView: error invariant
class Names {
    private final Map<String, String> names = new HashMap<>();
    //@ invariant names.containsKey("a");

    Names() { names.put("a", "b"); }

    static void wipe(Names other) { other.names.keySet().clear(); }
}

// case donorStaysInALambda: error exposed
class Donor {
    private int[] data = {1};
    //@ invariant data.length == 1 && data[0] > 0;

    Runnable reset() {
        int[] fresh = {1};
        data = fresh;
        return () -> fresh[0] = 0;
    }
}

// case coded: ok
interface Coded {
    //@ ensures \result.length() == 1;
    /*@ pure @*/ String toString();
}

// case implicitMemberOfARecord: error postcondition
record Code() implements Coded {}

// case nullableComponent: ok
record Chain(int value, /*@ nullable @*/ Chain next) {
    static Chain last() { return new Chain(1, null); }

    // case nullableComponentIsChecked: error null
    //@ requires true;
    int second() { return next().value(); }
}

// case sized: ok
class Sized {
    /*@ pure @*/ int size() { return 0; }

    class Part extends Sized {
        // case outerQueryIsNotThisOne: error postcondition
        //@ also ensures \result == Sized.this.size();
        int size() { return 5; }
    }
}

class Surprises {
    // case finalFieldOfSystemChanges: error assertion
    //@ requires true;
    static void redirected(PrintStream other) {
        PrintStream before = System.out;
        System.setOut(other);
        assert before == System.out;
    }

    // case printingKeepsIt: ok
    //@ requires true;
    static void printed() {
        PrintStream before = System.out;
        before.println();
        assert before == System.out;
    }

    // case unknownCodeMakesAView: error assertion
    //@ requires true;
    static void shown(Map<String, Boolean> map) {
        Set<String> keys = Collections.newSetFromMap(map);
        int before = map.size();
        if (keys != null) keys.add("a");
        assert map.size() == before;
    }

    // case newSetIsNoView: ok
    //@ requires true;
    static void apart(TreeMap<String, Boolean> map) {
        Set<String> keys = new HashSet<>();
        int before = map.size();
        keys.add("a");
        assert map.size() == before;
    }
}

// case entryIsLetOut: error exposed
class Entries {
    private final Map<String, String> names = new HashMap<>();
    //@ invariant names.get("a") != null;

    Entries() { names.put("a", "b"); }

    /*@ nullable @*/ Map.Entry<String, String> first() {
        for (Map.Entry<String, String> entry : names.entrySet()) return entry;
        return null;
    }

    static void spoil(Entries entries) {
        Map.Entry<String, String> first = entries.first();
        if (first != null) first.setValue(null);
    }
}
