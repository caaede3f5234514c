// The end of a `try` joins the tasks of a pool that it has made.
import java.util.concurrent.*;

class Pools {
    // case closeWaitsForAllTasks: ok
    //@ ensures \result.length == 4;
    static int[] closed() {
        int[] cells = new int[4];
        try (var pool = Executors.newFixedThreadPool(2)) {
            for (int i = 0; i < 4; i++) {
                int k = i;
                pool.execute(() -> cells[k] = k);
            }
        }
        return cells;
    }

    // case poolFromOutsideNeedNotWait: error race
    //@ ensures \result == 1;
    static int given(ExecutorService given) {
        int[] cell = {1};
        try (var pool = given) { pool.execute(() -> cell[0] = 0); }
        cell[0] = 1;
        return cell[0];
    }

    // case taskOfAClosedPoolHasRun: error postcondition
    //@ ensures \result == 1;
    static int ran() {
        int[] cell = {1};
        try (var pool = Executors.newFixedThreadPool(2)) { pool.execute(() -> cell[0] = 0); }
        return cell[0];
    }
}
