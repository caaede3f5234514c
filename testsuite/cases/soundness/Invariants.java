// Invariants are assumed only where they have been established.
class Range {
    int low;
    int high;

    //@ invariant low <= high;

    // case aliasOfThisIsBroken: error assertion
    void aliasOfThisIsBroken(Range other) {
        int saved = low;
        low = Integer.MAX_VALUE;
        //@ assert other.low <= other.high;
        low = saved;
    }

    // case otherObjectIsWhole: ok
    //@ requires other != this;
    void otherObjectIsWhole(Range other) {
        int saved = low;
        low = Integer.MAX_VALUE;
        //@ assert other.low <= other.high;
        low = saved;
    }

    static int width(Range range) {
        return range.high >= range.low ? 1 : 0;
    }

    // case brokenObjectIsPassedOn: error invariant
    void brokenObjectIsPassedOn() {
        int saved = low;
        low = Integer.MAX_VALUE;
        width(this);
        low = saved;
    }

    private /*@ helper @*/ void raise() {
        low = Integer.MAX_VALUE;
    }

    // case helperBreaksAnotherObject: error invariant
    void helperBreaksAnotherObject(Range other) {
        other.raise();
    }

    // case loopBreaksAnEarlierObject: error invariant
    //@ requires \nonnullelements(ranges);
    static void loopBreaksAnEarlierObject(Range[] ranges) {
        for (int i = 0; i < ranges.length; i++) {
            ranges[i].low = i == ranges.length - 1 ? ranges[i].high : Integer.MAX_VALUE;
        }
    }

    // case loopKeepsEachObject: ok
    //@ requires \nonnullelements(ranges);
    static void loopKeepsEachObject(Range[] ranges) {
        for (Range range : ranges) {
            range.low = range.high;
        }
    }

    // case lambdaBreaksItsOuterObject: error invariant
    Runnable lambdaBreaksItsOuterObject() {
        return () -> low = Integer.MAX_VALUE;
    }
}

// case inheritedMethodBreaksASubclass: error invariant
class Counter {
    int count;

    void clear() {
        count = 0;
    }
}

class Started extends Counter {
    //@ invariant count > 0;

    Started() {
        count = 1;
    }
}

// case thisEscapesBeforeItIsWhole: error invariant
class Early {
    static /*@ nullable @*/ Early latest;
    int size;

    //@ invariant size > 0;

    Early() {
        latest = this;
        report();
        size = 1;
    }

    static int report() {
        return latest == null ? 0 : 100 / latest.size;
    }
}

// case thisStaysInside: ok
class Late {
    static /*@ nullable @*/ Late latest;
    int size;

    //@ invariant size > 0;

    Late() {
        report();
        size = 1;
        latest = this;
    }

    static int report() {
        return latest == null ? 0 : 100 / latest.size;
    }
}

// case staticInvariantIsBrokenFromOutside: error invariant
class Registry {
    static int entries = 1;

    //@ static invariant entries > 0;
}

class Intruder {
    static void clear() {
        Registry.entries = 0;
    }
}

// case staticInvariantIsKnownOutside: ok
class Reader {
    //@ ensures \result > 0;
    static int entries() {
        return Registry.entries;
    }
}

// case representationIsLetOut: error exposed
final class Leaky {
    private final int[] cells = {1};

    //@ invariant cells.length == 1 && cells[0] > 0;

    int[] cells() {
        return cells;
    }

    static Runnable spoiler(Leaky leaky) {
        int[] kept = leaky.cells();
        return () -> kept[0] = 0;
    }
}

// case representationOfAnotherIsBroken: error invariant
final class Sealed {
    private final int[] cells = {1};

    //@ invariant cells.length == 1 && cells[0] > 0;

    static void spoil(Sealed other) {
        other.cells[0] = 0;
    }
}

// case inheritedMethodMissesAnInterface: error postcondition
interface Positive {
    //@ ensures \result > 0;
    int value();
}

class Zero {
    public int value() {
        return 0;
    }
}

class Mixed extends Zero implements Positive { }

// case anonymousClassLeavesAFieldNull: error null
class Maker {
    //@ ensures true;
    Object make() {
        return new Object() {
            String name;
        };
    }
}

// case invariantReadsAStaticField: error exposed
final class Capped {
    static int cap;
    private int value;

    //@ invariant value == 0 || value <= cap;

    static void lower() { cap = 0; }
}

// case counted: ok
class Counted {
    static int made;
    //@ static invariant made >= 0;

    //@ ensures \result == made;
    static /*@ pure @*/ int count() { return made; }

    static void set(int count) { made = Math.max(Ration.used, Math.max(count, 0)); }
}

// case queryReadsAStaticOfAnotherClass: error exposed
class Ticket {
    int number;
    //@ invariant number <= Counted.count();

    Ticket() { number = Counted.count(); }
}

// case staticQueryReadsAnotherClass: error exposed
class Quota {
    static int used;
    //@ static invariant used == 0 || used <= Counted.count();
}

// case staticInvariantNamesAnotherClass: ok
class Ration {
    static int used;
    //@ static invariant used == 0 || used <= Counted.made;
}

class Gauge {
    int level = 1;
    //@ invariant level > 0;

    void reset() {}

    /*@ helper @*/ void drain() {}
}

class BrokenGauge extends Gauge {
    // case aHelperThatOverridesAPlainMethodRestores: error invariant
    /*@ helper @*/ void reset() { level = 0; }

    // case aHelperThatOverridesAHelperNeedNot: ok
    /*@ helper @*/ void drain() { level = 0; }
}

class Job {
    int steps = 1;
    //@ invariant steps > 0;

    // case aHelperThatAnHeirMakesRunnableRestores: error invariant
    public /*@ helper @*/ void run() { steps = 0; }
}

// case heirOfJob: ok
class RunnableJob extends Job implements Runnable {}
