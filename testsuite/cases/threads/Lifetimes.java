// A task runs from the call that may fork it until a join that every way out has passed.
import java.util.concurrent.*;

interface Scheduler {
    void later(Runnable task);
}

final class Background implements Scheduler {
    public void later(Runnable task) { new Thread(task).start(); }
}

interface Runner {
    void now(Runnable task);
}

final class Foreground implements Runner {
    public void now(Runnable task) { }
}

// case overriderForksItsArgument: error race
final class Scheduled {
    private int free = 1;
    //@ invariant free >= 0;

    void take(Scheduler scheduler) { scheduler.later(() -> { if (free > 0) free--; }); }
}

// case noOverriderForksItsArgument: ok
final class Direct {
    private int free = 1;
    //@ invariant free >= 0;

    void take(Runner runner) { runner.now(() -> { if (free > 0) free--; }); }
}

// case constructorWritesAfterAHelperHasForked: error race
final class Early {
    private int left, right;
    //@ invariant left == right;

    Early() { start(); left = 1; right = 1; }

    private void start() { new Thread(this::clear).start(); }

    synchronized void clear() { left = 0; right = 0; }
}

// case constructorForksLast: ok
final class Late {
    private int left, right;
    //@ invariant left == right;

    Late() { left = 1; right = 1; start(); }

    private void start() { new Thread(this::clear).start(); }

    synchronized void clear() { left = 0; right = 0; }
}

final class Checks {
    static void check(int size) { if (size < 0) throw new IllegalArgumentException(); }
}

// case uncheckedThrowSkipsTheJoin: error race
final class Loader {
    private int loaded;
    //@ invariant loaded >= 0;

    void load(int size) {
        CompletableFuture<Void> task = CompletableFuture.runAsync(() -> { loaded = 1; });
        Checks.check(size);
        task.join();
    }
}

// case finallyJoinsOnEveryWayOut: ok
final class SafeLoader {
    private int loaded;
    //@ invariant loaded >= 0;

    void load(int size) {
        CompletableFuture<Void> task = CompletableFuture.runAsync(() -> { loaded = 1; });
        try { Checks.check(size); } finally { task.join(); }
    }
}

class Latches {
    // case periodicTaskRunsOnAfterItsLatch: error race
    //@ ensures \result == 1;
    static int periodic(ScheduledExecutorService pool) throws InterruptedException {
        int[] cell = {1};
        CountDownLatch done = new CountDownLatch(1);
        pool.scheduleAtFixedRate(() -> { cell[0] = 0; done.countDown(); }, 0, 1, TimeUnit.SECONDS);
        done.await();
        cell[0] = 1;
        return cell[0];
    }

    // case delayedTaskEndsAtItsLatch: ok
    //@ ensures \result == 1;
    static int delayed(ScheduledExecutorService pool) throws InterruptedException {
        int[] cell = {1};
        CountDownLatch done = new CountDownLatch(1);
        pool.schedule(() -> { cell[0] = 0; done.countDown(); }, 1, TimeUnit.SECONDS);
        done.await();
        cell[0] = 1;
        return cell[0];
    }
}
