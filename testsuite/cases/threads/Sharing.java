// State is shared however its lock is taken, and whichever way leads to it.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.stream.*;

// case staticListUnderInstanceLocks: error race
final class Log {
    private static final List<String> LINES = new ArrayList<>();

    synchronized void clear() { LINES.clear(); }

    //@ ensures true;
    synchronized void first() { if (!LINES.isEmpty()) LINES.get(0); }
}

// case staticListUnderItsClassLock: ok
final class SafeLog {
    private static final List<String> LINES = new ArrayList<>();

    static synchronized void clear() { LINES.clear(); }

    //@ ensures true;
    static synchronized void first() { if (!LINES.isEmpty()) LINES.get(0); }
}

// case lockThatIsReplaced: error race
final class Moving {
    private Object lock = new Object();
    private int free = 1;
    //@ invariant free >= 0;

    void reset() { lock = new Object(); }

    void book() { synchronized (lock) { if (free > 0) free--; } }
}

// case lockOfAnInnerInstance: error race
final class Outer {
    private int free = 1;
    //@ invariant free >= 0;

    Runnable booker() {
        return new Runnable() {
            public void run() { synchronized (this) { if (free > 0) free--; } }
        };
    }
}

// case setterThatRunsUnderALock: error race
final class Bean {
    private int level;
    //@ invariant level >= 0;

    //@ requires value >= 0;
    void setLevel(int value) { level = value; }

    synchronized void reset() { setLevel(0); }
}

final class Balance {
    private int cents;
    //@ invariant cents >= 0;

    int cents() { return cents; }

    //@ requires 0 <= amount <= cents;
    //@ ensures cents == \old(cents) - amount;
    void take(int amount) { cents -= amount; }
}

class Clients {
    // case clientLocksOnce: ok
    void once(Balance balance) {
        synchronized (balance) { if (balance.cents() >= 5) balance.take(5); }
    }

    // case clientLocksTwice: error precondition
    void twice(Balance balance) {
        synchronized (balance) { if (balance.cents() < 5) return; }
        synchronized (balance) { balance.take(5); }
    }
}

// case helperRunsALambdaUnderItsLock: ok
final class Wrapped {
    private final ReentrantLock lock = new ReentrantLock();
    private int free;
    //@ invariant free >= 0;

    private void locked(Runnable action) {
        lock.lock();
        try { action.run(); } finally { lock.unlock(); }
    }

    void take() { locked(() -> { if (free > 0) free--; }); }
}

// case stateOfSuchALambdaIsShared: error division
final class Drained {
    private int free = 1;

    private void locked(Runnable action) { synchronized (this) { action.run(); } }

    void drain() { locked(() -> free = 0); }

    //@ ensures true;
    int share() { return free != 0 ? 100 / free : 0; }
}

// case helpersTakeAndReleaseTheLock: ok
final class Gated {
    private final ReentrantLock lock = new ReentrantLock();
    private int free;
    //@ invariant free >= 0;

    private void enter() { lock.lock(); }

    private void exit() { lock.unlock(); }

    void take() { enter(); try { if (free > 0) free--; } finally { exit(); } }
}

// case suchHelpersMakeTwoRegions: error invariant
final class Regated {
    private final ReentrantLock lock = new ReentrantLock();
    private int free;
    //@ invariant free >= 0;

    private void enter() { lock.lock(); }

    private void exit() { lock.unlock(); }

    void take() {
        enter(); try { if (free == 0) return; } finally { exit(); }
        enter(); try { free--; } finally { exit(); }
    }
}

// case unlockAfterATest: ok
final class Tested {
    private final ReentrantLock lock = new ReentrantLock();
    private int free;
    //@ invariant free >= 0;

    void take() throws InterruptedException {
        try {
            lock.lockInterruptibly();
            if (free > 0) free--;
        } finally {
            if (lock.isHeldByCurrentThread()) lock.unlock();
        }
    }
}

// case readLockOfAParameter: error race
final class Reader {
    private final Lock lock;
    private int free = 1;
    //@ invariant free >= 0;

    Reader(ReadWriteLock pair) { lock = pair.readLock(); }

    void book() { lock.lock(); try { if (free > 0) free--; } finally { lock.unlock(); } }
}

// case downgradeShowsTheState: error invariant
final class Downgraded {
    private final ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
    private int left, right;
    //@ invariant left == right;

    void set(int value) {
        lock.writeLock().lock();
        left = value;
        lock.readLock().lock();
        lock.writeLock().unlock();
        for (;;) { }
    }
}

// case atomicIsSeenThoughItsWritersLock: error invariant
final class Capped {
    private final AtomicInteger count = new AtomicInteger();
    //@ invariant count.get() <= 10;

    synchronized void add() { if (count.incrementAndGet() > 10) count.decrementAndGet(); }
}

// case helperOfAnotherClassWritesTheAtomic: error invariant
final class Dipped {
    private final AtomicInteger count = new AtomicInteger();
    //@ invariant count.get() >= 0;

    void reset() { Resetter.reset(count); }

    static final class Resetter {
        static void reset(AtomicInteger it) { it.set(-1); it.set(0); }
    }
}

// case functionOfAMapReadsTheMap: error invariant
final class Limited {
    private final ConcurrentHashMap<String, String> names = new ConcurrentHashMap<>();
    //@ invariant names.size() <= 2;

    void add(String key) { names.computeIfAbsent(key, it -> names.size() < 2 ? "x" : null); }
}

// case constraintOfAnotherObject: error invariant
final class Rising {
    private int mark;
    //@ constraint mark >= \old(mark);

    static void dip(Rising it) {
        synchronized (it) { it.mark = -1; }
        synchronized (it) { it.mark = Integer.MAX_VALUE; }
    }
}

// case timedWaitReleasesTheMonitor: error invariant
final class Pausing {
    private int free = 1;
    //@ invariant free >= 0;

    synchronized void take() throws InterruptedException {
        if (free > 0) { TimeUnit.SECONDS.timedWait(this, 1); free--; }
    }
}

// case iteratorOutlivesTheLock: error race
final class Walked {
    private final List<String> names = new ArrayList<>();

    synchronized void add(String name) { names.add(name); }

    //@ ensures true;
    void walk() {
        Iterator<String> it;
        synchronized (this) { it = names.iterator(); }
        while (it.hasNext()) it.next();
    }
}

// case getterLeadsToTheContent: error race
final class Indirect {
    private final Map<String, String> names = new HashMap<>();

    private Map<String, String> table() { return names; }

    void drop() { table().clear(); }

    //@ ensures true;
    synchronized void use() { names.put("a", "a"); names.get("a").length(); }
}

// case viewOfGuardedContentGetsOut: error race
final class Shown {
    private final List<String> names = new ArrayList<>();

    synchronized void clear() { names.clear(); }

    //@ ensures true;
    synchronized List<String> all() { return Collections.unmodifiableList(names); }
}

// case copyOfGuardedContentGetsOut: ok
final class Copied {
    private final List<String> names = new ArrayList<>();

    synchronized void clear() { names.clear(); }

    //@ ensures true;
    synchronized List<String> all() { return new ArrayList<>(names); }
}

// case partOfGuardedContentGetsOut: error race
final class Grouped {
    private final Map<String, List<String>> groups = new HashMap<>();

    synchronized void clear(String key) {
        List<String> group = groups.get(key);
        if (group != null) group.clear();
    }

    //@ ensures true;
    synchronized /*@ nullable @*/ List<String> group(String key) { return groups.get(key); }
}

// case streamLeavesTheRegion: error race
final class Lazy {
    private int free = 1;
    //@ invariant free >= 0;

    synchronized void take() { if (free > 0) free--; }

    synchronized Stream<String> each(List<String> names) {
        return names.stream().filter(it -> { if (free > 0) free--; return true; });
    }
}

// case volatileThatIsOnlyGivenObjects: ok
final class Single {
    private static volatile /*@ nullable @*/ Single instance;

    //@ ensures \result != null;
    static Single get() {
        if (instance == null) {
            synchronized (Single.class) { if (instance == null) instance = new Single(); }
        }
        return instance;
    }
}

// case volatileThatMayBeCleared: error null|postcondition
final class Cleared {
    private static volatile /*@ nullable @*/ Cleared instance;

    static void clear() { instance = null; }

    //@ ensures \result != null;
    static Cleared get() {
        if (instance == null) {
            synchronized (Cleared.class) { if (instance == null) instance = new Cleared(); }
        }
        return instance;
    }
}

// case helperGivesUpTheLockForAWhile: error invariant
final class Resting {
    private final ReentrantLock lock = new ReentrantLock();
    private int free;
    //@ invariant free >= 0;

    private void rest() { lock.unlock(); lock.lock(); }

    void take() {
        lock.lock();
        try { if (free > 0) { rest(); free--; } } finally { lock.unlock(); }
    }
}
