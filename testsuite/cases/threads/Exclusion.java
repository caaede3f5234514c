// A lock guards state only if every use holds it, it lets in one thread, and no other name leads to the state.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

// case lambdaIsStoredUnderTheLock: error race
final class Queued {
    private final Queue<Runnable> later = new ConcurrentLinkedQueue<>();
    private int free = 1;
    //@ invariant free >= 0;

    synchronized void take() { if (free > 0) free--; }

    synchronized void plan() { later.add(() -> { if (free > 0) free--; }); }
}

// case lambdaIsRunAndReturned: error race
final class Returned {
    private int free = 1;
    //@ invariant free >= 0;

    synchronized void reset() { free = 1; }

    synchronized Runnable take() {
        Runnable step = () -> { if (free > 0) free--; };
        step.run();
        return step;
    }
}

// case lambdaIsOnlyRunUnderTheLock: ok
final class Applied {
    private int free = 1;
    //@ invariant free >= 0;

    synchronized void reset() { free = 1; }

    synchronized void take(List<String> names) { names.forEach(it -> { if (free > 0) free--; }); }
}

final class Count {
    private int value;

    void set(int next) { value = next; }

    int get() { return value; }
}

// case guardedObjectComesFromOutside: error race|postcondition
final class Wrapper {
    private final Count count;

    Wrapper(Count count) { this.count = count; }

    //@ ensures \result == 1;
    synchronized int mark() { count.set(1); return count.get(); }
}

// case guardedObjectIsItsOwn: ok
final class Keeper {
    private final Count count = new Count();

    //@ ensures \result == 1;
    synchronized int mark() { count.set(1); return count.get(); }
}

// case guardedElementsGetOutInACopy: error race|postcondition
final class Listed {
    private final List<Count> counts = new ArrayList<>();

    synchronized List<Count> all() { return new ArrayList<>(counts); }

    //@ ensures \result == 1;
    synchronized int mark() {
        Count first = counts.isEmpty() ? null : counts.get(0);
        if (first == null) return 1;
        first.set(1);
        return first.get();
    }
}

// case guardedElementsStayInside: ok
final class Unlisted {
    private final List<Count> counts = new ArrayList<>();

    synchronized void grow() { counts.add(new Count()); }

    //@ ensures \result == 1;
    synchronized int mark() {
        Count first = counts.isEmpty() ? null : counts.get(0);
        if (first == null) return 1;
        first.set(1);
        return first.get();
    }
}

// case partMovesToAnotherOwner: error race|postcondition
final class Chain {
    private static final class Link { int value; }

    private Link head = new Link();

    synchronized void share(Chain other) {
        Link taken;
        synchronized (other) { taken = other.head; }
        head = taken;
    }

    //@ ensures \result == 1;
    synchronized int mark() { head.value = 1; return head.value; }
}

// case lockThatIsGivenIsAReadLock: error race
final class Injected {
    private final Lock lock;
    private int free = 1;
    //@ invariant free >= 0;

    Injected(Lock lock) { this.lock = lock; }

    static Injected make() { return new Injected(new ReentrantReadWriteLock().readLock()); }

    void take() { lock.lock(); try { if (free > 0) free--; } finally { lock.unlock(); } }
}

// case lockThatIsGivenIsExclusive: ok
final class InjectedWell {
    private final Lock lock;
    private int free = 1;
    //@ invariant free >= 0;

    InjectedWell(Lock lock) { this.lock = lock; }

    static InjectedWell make() { return new InjectedWell(new ReentrantLock()); }

    void take() { lock.lock(); try { if (free > 0) free--; } finally { lock.unlock(); } }
}

// case constructorReplacesTheLockOfAnotherObject: error race
final class Relocked {
    private Object lock = new Object();
    private int free = 1;
    //@ invariant free >= 0;

    Relocked(Relocked other) { other.lock = new Object(); }

    void take() { synchronized (lock) { if (free > 0) free--; } }
}

// case joinGivesUpTheMonitorOfItsThread: error postcondition
final class Joiner extends Thread {
    private int value;

    @Override public synchronized void run() { value = 0; }

    //@ ensures \result == 1;
    synchronized int mark() throws InterruptedException { value = 1; join(); return value; }
}

// case joinKeepsOtherMonitors: ok
final class Supervisor {
    private int value;

    synchronized void clear() { value = 0; }

    //@ ensures \result == 1;
    synchronized int mark(Thread worker) throws InterruptedException { value = 1; worker.join(); return value; }
}

final class Tickets {
    static int last, lastOfAll;

    static void set(int next) { last = next; }

    static int last() { return last; }

    static int lastOfAll() { return lastOfAll; }

    static void setOfAll(int next) { lastOfAll = next; }
}

// case calleeWritesAStaticUnderAnInstanceLock: error race|postcondition
final class Desk {
    //@ ensures \result == 1;
    synchronized int issue() { Tickets.set(1); return Tickets.last(); }
}

// case calleeWritesAStaticUnderAClassLock: ok
final class OnlyDesk {
    //@ ensures \result == 1;
    static synchronized int issue() { Tickets.setOfAll(1); return Tickets.lastOfAll(); }
}

final class Bell {
    private int rings;

    void ring() { rings++; }
}

// case proofDoesNotRelyOnTheObjectFromOutside: ok
final class Ringer {
    private final Bell bell;
    private int level;
    //@ invariant level >= 0;

    Ringer(Bell bell) { this.bell = bell; }

    synchronized void raise() { level = 1; bell.ring(); }
}
