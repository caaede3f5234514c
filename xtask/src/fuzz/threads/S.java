import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;

/** The scheduler. One thread runs at a time, and a seeded choice at each step says which runs next. */
final class S {
    private static final int SCHEDULES = 60;
    private static final int MOST_STEPS = 200;
    private static final ExecutorService CARRIERS = Executors.newCachedThreadPool();

    private static final List<Task> TASKS = new ArrayList<>();
    private static Task current;
    private static Random random;
    private static int steps;
    /** The run is deadlocked or too long, so its threads are being unwound. */
    private static boolean isAbandoned;
    private static boolean isBroken;

    private S() { }

    interface Body {
        void run() throws Exception;
    }

    private enum Mode { MONITOR, WRITE, READ }

    private record Hold(Object lock, Mode mode) {
        boolean excludes(Hold other) {
            boolean isSame = lock == other.lock && (mode == Mode.MONITOR) == (other.mode == Mode.MONITOR);
            return isSame && (mode != Mode.READ || other.mode != Mode.READ);
        }
    }

    private static final class Task {
        final Semaphore turn = new Semaphore(0);
        final Deque<Hold> holds = new ArrayDeque<>();
        BooleanSupplier isReady = () -> true;
        boolean hasEnded;
        boolean hasThrown;
    }

    private static final class Abandoned extends Error {
        private static final long serialVersionUID = 1;

        Abandoned() {
            super(null, null, false, false);
        }
    }

    /** Prints for each class whether some schedule breaks a claim. */
    public static void main(String[] classes) throws ReflectiveOperationException {
        for (String name : classes) {
            Method program = Class.forName(name).getDeclaredMethod("run");
            isBroken = false;
            for (int seed = 0; seed < SCHEDULES && !isBroken; seed++) {
                run(program, 7919L * seed + name.hashCode());
            }
            System.out.println(isBroken ? "broken" : "kept");
        }
        CARRIERS.shutdown();
    }

    private static void run(Method program, long seed) {
        random = new Random(seed);
        steps = 0;
        isAbandoned = false;
        current = new Task();
        TASKS.clear();
        TASKS.add(current);
        perform(() -> {
            try {
                program.invoke(null);
            } catch (InvocationTargetException e) {
                isBroken |= e.getCause() instanceof ArithmeticException;
            }
        });
        while (!haveOthersEnded()) {
            yieldUntil(S::haveOthersEnded);
        }
    }

    private static void perform(Body body) {
        try {
            body.run();
        } catch (Exception | Abandoned e) {
            current.hasThrown = true;
            isBroken |= e instanceof ArithmeticException;
        }
    }

    private static boolean haveOthersEnded() {
        return TASKS.stream().skip(1).allMatch(task -> task.hasEnded);
    }

    private static Task choose() {
        List<Task> ready = TASKS.stream().filter(task -> !task.hasEnded && task.isReady.getAsBoolean()).toList();
        isAbandoned |= ready.isEmpty() || ++steps > MOST_STEPS;
        if (isAbandoned) {
            return TASKS.stream().filter(task -> !task.hasEnded).reduce((first, last) -> last).orElseThrow();
        }
        return ready.contains(current) && random.nextInt(3) == 0 ? current : ready.get(random.nextInt(ready.size()));
    }

    private static void yieldUntil(BooleanSupplier isReady) {
        Task own = current;
        own.isReady = isReady;
        Task next = choose();
        if (next != own) {
            current = next;
            next.turn.release();
            own.turn.acquireUninterruptibly();
        }
    }

    static void await(BooleanSupplier isReady) {
        yieldUntil(isReady);
        if (isAbandoned) {
            throw new Abandoned();
        }
    }

    static void step() {
        await(() -> true);
    }

    /** Gives other threads a turn after a read. */
    static int seen(int value) {
        step();
        return value;
    }

    static boolean claim(boolean holds) {
        isBroken |= !holds;
        return holds;
    }

    static boolean coin() {
        return random.nextBoolean();
    }

    static void mayBeInterrupted() throws InterruptedException {
        if (coin()) {
            throw new InterruptedException();
        }
    }

    static int start(Body body) {
        Task task = new Task();
        TASKS.add(task);
        int number = TASKS.size() - 1;
        CARRIERS.execute(() -> {
            task.turn.acquireUninterruptibly();
            perform(() -> {
                step();
                body.run();
            });
            task.hasEnded = true;
            Task next = choose();
            current = next;
            next.turn.release();
        });
        step();
        return number;
    }

    static void join(int task) {
        await(() -> TASKS.get(task).hasEnded);
    }

    static void get(int task) throws ExecutionException {
        join(task);
        if (TASKS.get(task).hasThrown) {
            throw new ExecutionException(null);
        }
    }

    static void twice(Body body) {
        int first = start(body);
        join(start(body));
        join(first);
    }

    /** Says whether every thread ended without a throw. */
    static boolean joinAll() {
        await(S::haveOthersEnded);
        return TASKS.stream().noneMatch(task -> task.hasThrown);
    }

    private static boolean isFree(Hold hold, Task taker) {
        return TASKS.stream().allMatch(task -> task == taker || task.holds.stream().noneMatch(hold::excludes));
    }

    private static void take(Hold hold) {
        Task taker = current;
        await(() -> isFree(hold, taker));
        taker.holds.push(hold);
    }

    static void enter(Object monitor) {
        take(new Hold(monitor, Mode.MONITOR));
    }

    static void lock(Object lock) {
        take(new Hold(lock, Mode.WRITE));
    }

    static void read(Object lock) {
        take(new Hold(lock, Mode.READ));
    }

    static boolean tryLock(Object lock) {
        step();
        Hold hold = new Hold(lock, Mode.WRITE);
        return isFree(hold, current) && current.holds.offerFirst(hold);
    }

    /** Releases the lock that was taken last. */
    static void exit() {
        current.holds.poll();
    }

    /** Releases the locks of this thread, which are all one lock, and takes them again. */
    static void pause() {
        Task own = current;
        List<Hold> holds = List.copyOf(own.holds);
        own.holds.clear();
        await(() -> holds.stream().allMatch(hold -> isFree(hold, own)));
        own.holds.addAll(holds);
    }
}
