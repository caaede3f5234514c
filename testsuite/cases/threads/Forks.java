// Code is a task whichever way it gets to another thread.
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.*;

// case timerRunsItsTask: error race
final class Timed {
    private int free = 1;
    //@ invariant free >= 0;

    void take() { if (free > 0) free--; }

    void start(Timer timer) {
        timer.schedule(new TimerTask() { public void run() { take(); } }, 10);
    }
}

// case methodWithNoSpecMayFork: error race
final class Combined {
    private int free = 1;
    //@ invariant free >= 0;

    void take() { if (free > 0) free--; }

    void start(CompletableFuture<String> first, CompletableFuture<String> second) {
        first.runAfterBothAsync(second, () -> take());
    }
}

// case futureTaskRunsWhatItWraps: error race
final class Wrapping {
    private int free = 1;
    //@ invariant free >= 0;

    void take() { if (free > 0) free--; }

    void start() { new Thread(new FutureTask<>(() -> { take(); return ""; })).start(); }
}

// case objectsInACollectionAreTasks: error race
final class Batched {
    private int free = 1;
    //@ invariant free >= 0;

    record Job(Batched owner) implements Callable<Long> {
        public Long call() { if (owner.free > 0) owner.free--; return 0L; }
    }

    void start(ExecutorService pool) throws InterruptedException { pool.invokeAll(List.of(new Job(this), new Job(this))); }
}

// case streamThatMayBeParallel: error race
final class Spread {
    private int free = 1;
    //@ invariant free >= 0;

    void start(List<String> names, boolean isParallel) {
        Stream<String> stream = names.stream();
        if (isParallel) stream = stream.parallel();
        stream.forEach(it -> { if (free > 0) free--; });
    }
}

// case taskReadsWhatAnotherMethodWrites: error null|race
final class Stopped {
    private /*@ nullable @*/ String name = "a";

    void start() { new Thread(() -> work()).start(); }

    void stop() { name = null; }

    //@ ensures \result >= 0;
    int work() { return name != null ? name.length() : 0; }
}

// case constructorWritesAfterItsFork: error race
final class Eager {
    private int left, right;
    //@ invariant left == right;

    Eager(Executor pool) { pool.execute(() -> set(0)); left = 1; right = 1; }

    synchronized void set(int value) { left = value; right = value; }
}

class Tasks {
    // case latchOpensWhenTheTaskEnds: ok
    //@ ensures \result == 42;
    static int latch(Executor pool) throws InterruptedException {
        int[] cell = new int[1];
        CountDownLatch done = new CountDownLatch(1);
        pool.execute(() -> { cell[0] = 42; done.countDown(); });
        done.await();
        return cell[0];
    }

    // case latchOpensBeforeTheWrite: error race|postcondition
    //@ ensures \result == 42;
    static int early(Executor pool) throws InterruptedException {
        int[] cell = new int[1];
        CountDownLatch done = new CountDownLatch(1);
        pool.execute(() -> { done.countDown(); cell[0] = 42; });
        done.await();
        return cell[0];
    }

    // case anotherTaskMayOpenTheLatch: error race|postcondition
    //@ ensures \result == 42;
    static int other(Executor pool) throws InterruptedException {
        int[] cell = new int[1];
        CountDownLatch done = new CountDownLatch(1);
        pool.execute(() -> { cell[0] = 42; done.countDown(); });
        pool.execute(() -> done.countDown());
        done.await();
        return cell[0];
    }

    // case indexThatRepeats: error race
    //@ ensures true;
    static void repeated() {
        int[] cells = new int[1];
        IntStream.of(0, 0).parallel().forEach(i -> { if (i == 0) cells[i] = cells[i] + 0; });
    }

    // case taskOfATaskOutlivesTheJoin: error race|assertion
    //@ ensures true;
    static void nested() throws InterruptedException {
        int[] cell = new int[1];
        Thread outer = new Thread(() -> CompletableFuture.runAsync(() -> cell[0] = 1));
        outer.start();
        outer.join();
        int first = cell[0], second = cell[0];
        assert first == second;
    }

    // case innerClassForksATaskThatOutlivesIt: error race
    //@ ensures true;
    static void inner() throws InterruptedException {
        int[] cell = new int[1];
        Thread outer = new Thread() {
            @Override public void run() { new Thread(() -> cell[0] = 1).start(); }
        };
        outer.start();
        outer.join();
        int first = cell[0], second = cell[0];
        assert first == second;
    }

    // case taskWithAStepNeedNotHaveRun: error assertion
    //@ ensures true;
    static void pending() {
        List<String> names = new CopyOnWriteArrayList<>();
        CompletableFuture<Void> task = CompletableFuture.runAsync(() -> { names.add("a"); });
        int seen = names.size();
        task.join();
        assert seen == 1;
    }
}

// case innerThreadWritesAnArrayOfItsOuterInstance: error race
final class Nested {
    private final int[] cell = new int[1];

    void start() { new Thread() { @Override public void run() { cell[0]++; } }.start(); }

    //@ ensures \result;
    boolean isSteady() { return cell[0] == cell[0]; }
}
