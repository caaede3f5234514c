// A guard is found from all the uses of a field, and covers the objects inside it.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

// case privateHelperHoldsTheLockOfItsCallers: ok
final class Meter {
    private int level;
    //@ invariant 0 <= level <= 10;

    synchronized void raise() { step(); }

    synchronized void raiseTwice() { step(); step(); }

    //@ ensures level >= \old(level);
    private void step() { if (level < 10) level++; }
}

// case oneCallerOfTheHelperLacksTheLock: error race
final class LooseMeter {
    private int level;
    //@ invariant 0 <= level <= 10;

    synchronized void reset() { level = 0; }

    synchronized void raise() { step(); }

    void raiseQuickly() { step(); }

    //@ ensures level >= \old(level);
    private void step() { if (level < 10) level++; }
}

// case preconditionAsksForTheLock: ok
final class Ledger {
    private int total;
    //@ invariant total >= 0;

    //@ requires Thread.holdsLock(this);
    void clear() { total = 0; }

    synchronized void close() { clear(); }
}

// case callerLacksTheLockThatIsAskedFor: error precondition
final class LooseLedger {
    private int total;
    //@ invariant total >= 0;

    //@ requires Thread.holdsLock(this);
    void clear() { total = 0; }

    void close() { clear(); }
}

// case listIsUsedOnlyInTheRegion: ok
final class Backlog {
    private final List<String> jobs = new ArrayList<>();

    synchronized void add(String job) { jobs.add(job); }

    //@ ensures true;
    synchronized String next() { return jobs.isEmpty() ? "" : jobs.remove(0); }
}

// case listIsTestedInAnEarlierRegion: error precondition
final class SplitBacklog {
    private final List<String> jobs = new ArrayList<>();

    synchronized void add(String job) { jobs.add(job); }

    //@ ensures true;
    String next() {
        synchronized (this) { if (jobs.isEmpty()) return ""; }
        synchronized (this) { return jobs.remove(0); }
    }
}

// case listIsUsedAfterTheRegion: error race
final class LateBacklog {
    private final List<String> jobs = new ArrayList<>();

    synchronized void clear() { jobs.clear(); }

    //@ ensures true;
    int size() {
        List<String> seen;
        synchronized (this) { seen = jobs; }
        return seen.size();
    }
}

// case guardedListGetsOut: error race
final class OpenBacklog {
    private final List<String> jobs = new ArrayList<>();

    List<String> jobs() { return jobs; }

    //@ ensures true;
    synchronized void drop() { if (!jobs.isEmpty()) jobs.remove(0); }
}

final class Purse {
    int coins;
}

// case objectInsideAGuardedFieldIsUsedInOneRegion: ok
final class Till {
    private final Purse purse = new Purse();

    //@ ensures \result >= 0;
    synchronized int take() { return purse.coins > 0 ? --purse.coins : 0; }
}

// case objectInsideAGuardedFieldIsUsedInTwoRegions: error postcondition
final class SplitTill {
    private final Purse purse = new Purse();

    //@ ensures \result >= 0;
    int take() {
        synchronized (this) { if (purse.coins <= 0) return 0; }
        synchronized (this) { return --purse.coins; }
    }
}

// case staticFieldIsGuardedByItsClass: ok
final class Serials {
    private static int next;
    //@ static invariant next >= 0;

    //@ ensures \result >= 0;
    static synchronized int issue() { return next < 1000 ? next++ : 0; }
}

// case staticFieldIsGuardedByEachInstance: error race|postcondition|invariant
final class LooseSerials {
    private static int next;
    //@ static invariant next >= 0;

    synchronized void giveBack() { if (next > 0) next--; }
}

// case tryLockHoldsWhereItSucceeded: ok
final class Janitor {
    private final ReentrantLock lock = new ReentrantLock();
    private int garbage;
    //@ invariant garbage >= 0;

    boolean sweep() {
        if (!lock.tryLock()) return false;
        try { garbage = 0; return true; } finally { lock.unlock(); }
    }
}

// case constraintThatIsNotTransitiveSaysNothingOfManySteps: error postcondition|invariant
final class Stepper {
    private final AtomicInteger at = new AtomicInteger();
    //@ constraint at.get() <= \old(at.get()) + 1;

    //@ ensures \result;
    boolean isNear() {
        long first = at.get();
        return at.get() <= first + 1;
    }
}

// case twoStepsDoNotKnowTheEntryState: error postcondition
final class Gauge {
    private volatile int value;

    //@ ensures \result == \old(value);
    int read() {
        int seen = value;
        value = 0;
        return seen;
    }
}

class Walks {
    // case walkOverAConcurrentSetSeesNoSnapshot: error postcondition
    //@ ensures \result == \old(names.size());
    static int count(ConcurrentSkipListSet<String> names) {
        int count = 0;
        for (String name : names) count++;
        return count;
    }

    // case plainMapBesideAConcurrentOne: ok
    //@ requires plain.holdsNoNull();
    static int both(ConcurrentHashMap<String, String> shared, Map<String, String> plain) {
        shared.put("a", "b");
        shared.put("c", "d");
        return plain.containsKey("a") ? plain.get("a").length() : 0;
    }
}
