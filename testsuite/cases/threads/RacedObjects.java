// A race on an array or a collection counts wherever the object goes, and whether or not it has a name.
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

// case taskWritesARow: error race
final class Grid {
    private final int[][] rows = new int[1][1];

    void clear() { rows[0][0] = 0; }

    void start() { new Thread(this::clear).start(); }

    //@ requires rows.length > 0 && rows[0] != null && rows[0].length > 0;
    //@ ensures \result == 1;
    int mark() { rows[0][0] = 1; return rows[0][0]; }
}

// case taskWritesARowUnderTheLock: ok
final class LockedGrid {
    private final int[][] rows = new int[1][1];

    synchronized void clear() { rows[0][0] = 0; }

    void start() { new Thread(this::clear).start(); }

    //@ ensures \result == 1;
    synchronized int mark() {
        int[] row = rows.length > 0 ? rows[0] : null;
        if (row == null || row.length == 0) return 1;
        row[0] = 1;
        return row[0];
    }
}

// case taskHasRowsOfItsOwn: ok
final class Scratch {
    //@ ensures \result == 1;
    static int work() {
        int[][] table = new int[2][2];
        table[0][0] = 1;
        return table[0][0];
    }

    static void start() { new Thread(Scratch::work).start(); }
}

// case taskClearsAListInAnAtomic: error race
final class Held {
    private final AtomicReference<List<String>> names = new AtomicReference<>(new ArrayList<>());

    void clear() { names.get().clear(); }

    void start() { new Thread(this::clear).start(); }

    //@ ensures true;
    void first() {
        List<String> seen = names.get();
        if (seen != null && !seen.isEmpty()) seen.get(0);
    }
}

// case racedArrayGoesToASpecifiedMethod: error race
final class Passed {
    //@ requires cell.length > 0;
    //@ ensures \result == 1;
    static int mark(int[] cell) { cell[0] = 1; return cell[0]; }

    static int run() {
        int[] cell = {1};
        new Thread(() -> cell[0] = 0).start();
        return mark(cell);
    }
}

// case anotherArrayGoesToIt: ok
final class PassedApart {
    //@ requires cell.length > 0;
    //@ ensures \result == 1;
    static int mark(int[] cell) { cell[0] = 1; return cell[0]; }

    static int run() {
        int[] rough = {1}, own = {1};
        new Thread(() -> rough[0] = 0).start();
        rough[0] = 2;
        return mark(own);
    }
}

// case workerWritesTheArrayOfItsMaker: error race
final class Filler implements Runnable {
    private final int[] cell;

    Filler(int[] cell) { this.cell = cell; }

    public void run() { cell[0] = 0; }

    //@ ensures \result == 1;
    static int fill() {
        int[] cell = {1};
        new Thread(new Filler(cell)).start();
        cell[0] = 1;
        return cell[0];
    }
}

// case libraryMayWriteTheArrayThatItIsGiven: error race
final class Buffered {
    private final byte[] bytes = new byte[1];

    void start(ByteBuffer source) { new Thread(() -> source.get(bytes)).start(); }

    //@ requires bytes.length > 0;
    //@ ensures \result == 1;
    int mark() { bytes[0] = 1; return bytes[0]; }
}

// case libraryIsGivenAnArrayOfTheTask: ok
final class BufferedApart {
    private final byte[] bytes = new byte[1];

    void start(ByteBuffer source) { new Thread(() -> source.get(new byte[1])).start(); }

    //@ requires bytes.length > 0;
    //@ ensures \result == 1;
    int mark() { bytes[0] = 1; return bytes[0]; }
}

class Cells {
    // case outerLoopRepeatsEachIndex: error race
    //@ ensures true;
    static void twice(Executor pool) {
        int[] cells = new int[4];
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < 4; i++) {
                int k = i;
                pool.execute(() -> { if (k >= 0 && k < cells.length) cells[k] = cells[k] / 2; });
            }
        }
    }

    // case eachIndexComesOnce: ok
    //@ ensures true;
    static void once(Executor pool) {
        int[] cells = new int[4];
        for (int i = 0; i < 4; i++) {
            int k = i;
            pool.execute(() -> { if (k >= 0 && k < cells.length) cells[k] = cells[k] / 2; });
        }
    }
}

// case taskReadsARowThatAnotherMethodWrites: error race
final class Watched {
    private final int[][] rows = new int[1][1];

    void raise() { rows[0][0]++; }

    void start() { new Thread(() -> isSteady()).start(); }

    //@ ensures \result;
    boolean isSteady() { return rows.length == 0 || rows[0] == null || rows[0].length == 0 || rows[0][0] == rows[0][0]; }
}
