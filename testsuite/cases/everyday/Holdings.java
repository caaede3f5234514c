// A private collection that is given no null holds none, however it is read. A map's facts reach its entries and record keys.
import java.util.*;

// case walksAndStreamsFindNoNull: ok
final class Roster {
    private final List<String> names = new ArrayList<>();

    //@ ensures true;
    void add(String name) { names.add(name); }

    //@ ensures true;
    void walk() { for (String name : names) name.length(); }

    //@ ensures true;
    Optional<String> least() { return names.stream().map(String::trim).min(Comparator.naturalOrder()); }
}

// case oneMethodGivesItNull: error null
final class LooseRoster {
    private final List<String> names = new ArrayList<>();

    void add(/*@ nullable @*/ String name) { names.add(name); }

    //@ ensures true;
    void walk() { for (String name : names) name.length(); }
}

// case entriesOfAStreamHaveValues: ok
final class Notes {
    private final Map<String, String> notes = new HashMap<>();

    //@ ensures true;
    void put(String key, String note) { notes.put(key, note); }

    //@ ensures true;
    long blank() { return notes.entrySet().stream().filter(it -> it.getValue().isEmpty()).count(); }
}

record Sku(String code) { }

// case factOverRecordKeysSurvivesAllocation: ok
final class Stock {
    private final Map<Sku, Integer> counts = new HashMap<>();
    //@ invariant \forall Sku sku; counts.containsKey(sku); counts.get(sku) > 0;

    void add(String code) { counts.put(new Sku(code), 1); }
}

// case recordKeyGetsAZero: error invariant
final class EmptyStock {
    private final Map<Sku, Integer> counts = new HashMap<>();
    //@ invariant \forall Sku sku; counts.containsKey(sku); counts.get(sku) > 0;

    void add(String code) { counts.put(new Sku(code), 0); }
}

class Holdings {
    sealed interface Shape {
        int sides();

        record Polygon(int sides) implements Shape { }
    }

    interface Open {
        int sides();
    }

    // case specCallsAMethodOfASealedInterface: ok
    //@ requires shape.sides() > 0;
    static int angle(Shape shape) { return 360 / shape.sides(); }

    // case anOpenInterfaceMayHaveAnyImplementation: error spec
    //@ requires shape.sides() > 0;
    static void open(Open shape) { }

    // case twoWalksMayMakeTwoEntries: error assertion
    //@ ensures true;
    static void entries() {
        Map<String, String> map = new HashMap<>();
        map.put("a", "b");
        var entries = Collections.unmodifiableMap(map).entrySet();
        entries.forEach(first -> entries.forEach(second -> { assert first == second; }));
    }
}
