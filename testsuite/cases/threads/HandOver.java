// What a task writes with no lock may be used only after the task has been joined.
import java.util.concurrent.*;

final class Tally {
    int count;
    //@ invariant count >= 0;

    void add() { if (count < 100) count++; }
}

// case workerKeepsItsOwnState: ok
final class Worker implements Runnable {
    private int rounds;
    //@ invariant rounds >= 0;

    public void run() { if (rounds < 10) rounds++; }

    static void launch() { new Thread(new Worker()).start(); }
}

// case oneWorkerRunsOnTwoThreads: error race
final class SharedWorker implements Runnable {
    private int rounds;
    //@ invariant rounds >= 0;

    public void run() { if (rounds < 10) rounds++; }

    static void launch() {
        SharedWorker worker = new SharedWorker();
        new Thread(worker).start();
        new Thread(worker).start();
    }
}

// case taskThatNothingWaitsForWritesAField: error race
final class Poller {
    private int polls;
    //@ invariant polls >= 0;

    void poll(Executor executor) { executor.execute(() -> { if (polls < 10) polls++; }); }
}

// case taskTakesTheLock: ok
final class LockedPoller {
    private int polls;
    //@ invariant polls >= 0;

    synchronized void count() { if (polls < 10) polls++; }

    void poll(Executor executor) { executor.execute(this::count); }
}

class Halves {
    // case twoTasksWriteTwoCells: ok
    //@ ensures \result == 3;
    static int twoCells() {
        int[] cells = new int[2];
        CompletableFuture<Void> first = CompletableFuture.runAsync(() -> cells[0] = 1);
        CompletableFuture<Void> second = CompletableFuture.runAsync(() -> cells[1] = 2);
        first.join();
        second.join();
        return cells[0] + cells[1];
    }

    // case joinMayBeInterrupted: error race|postcondition
    //@ ensures \result == 1;
    static int interrupted() {
        int[] cell = {0};
        Thread worker = new Thread(() -> cell[0] = 1);
        worker.start();
        try { worker.join(); } catch (InterruptedException e) { }
        return cell[0];
    }

    // case joinedThreadMayHaveThrown: error postcondition
    //@ ensures \result == 1;
    static int thrown(int divisor) throws InterruptedException {
        int[] cell = {0};
        Thread worker = new Thread(() -> { int unused = 1 / divisor; cell[0] = 1; });
        worker.start();
        worker.join();
        return cell[0];
    }

    // case taskThatNeverEndsProvesNothing: error postcondition
    //@ ensures \result == 1;
    static int endless(boolean waits) throws InterruptedException {
        Thread worker = new Thread(() -> { while (true) { } });
        worker.start();
        if (!waits) return 0;
        worker.join();
        return 1;
    }

    // case threadThatIsNotStartedDoesNothing: error postcondition
    //@ ensures \result == 1;
    static int unstarted(boolean starts) throws InterruptedException {
        int[] cell = {0};
        Thread worker = new Thread(() -> cell[0] = 1);
        if (starts) worker.start();
        worker.join();
        return cell[0];
    }
}
