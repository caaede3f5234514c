import java.util.function.IntSupplier;

class Assignment {
    static boolean flip() { return true; }

    int branches(boolean a, boolean b) {
        int x, y, z, w;
        if (a && (x = 1) > 0) return x;
        if (a || (y = 1) > 0) return y; // error: `y` might not have been initialized
        if (!(a ? (z = 1) > 0 : false)) return 0;
        if (false) return w;
        int self = self + 1; // error: `self` might not have been initialized
        return z;
    }

    int loops(int[] values) {
        int x, y, z;
        while (true) { if (flip()) { x = 1; break; } }
        for (int value : values) y = value;
        do { z = 1; } while (flip());
        return x + z
            + y; // error: `y` might not have been initialized
    }

    int switches(int n, Thread.State state) {
        int x, y, z;
        switch (n) { case 1: x = 1; break; default: x = 2; }
        switch (state) { case NEW -> y = 1; case RUNNABLE, BLOCKED, WAITING, TIMED_WAITING, TERMINATED -> y = 2; }
        switch (n) {
            case 1: int skipped = 1; break;
            case 2: return skipped; // error: `skipped` might not have been initialized
        }
        if (switch (n) { case 1 -> (z = 1) > 0; default -> false; }) return z;
        return x + y; // error: `y` might not have been initialized
    }

    int attempts() {
        int x, y;
        try { x = 1; flip(); } catch (RuntimeException e) { flip(); } finally { y = 1; }
        final int once;
        try { once = 1; } catch (RuntimeException e) {
            once = 2; // error: the final variable `once` might already have been assigned
        }
        int asserted;
        assert (asserted = 1) > 0;
        y += asserted; // error: `asserted` might not have been initialized
        return x + y; // error: `x` might not have been initialized
    }

    void finals(boolean a) {
        final int x, y, z;
        if (a) x = 1; else x = 2;
        x = 3; // error: the final variable `x` might already have been assigned
        while (a) y = 1; // error: the final variable `y` might be assigned again in the loop
        for (;;) { final int fresh; fresh = 1; if (a) { z = 1; break; } }
    }

    void captures(int parameter, Object o) {
        int once, twice = 0, looped;
        if (flip()) once = 1; else once = 2;
        twice++;
        do { looped = 1; } while (flip());
        IntSupplier fine = () -> once + parameter;
        IntSupplier a = () -> twice; // error: `twice` is used in a lambda
        IntSupplier b = () -> looped; // error: `looped` is used in a lambda
        int late;
        IntSupplier c = () -> late; // error: `late` might not have been initialized
        switch (o) {
            case Integer i when i > twice -> {} // error: `twice` is used in a guard
            default -> {}
        }
    }
}
