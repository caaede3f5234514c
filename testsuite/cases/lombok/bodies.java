// libraries: org.projectlombok:lombok:1.18.42
// What Lombok does to written code counts as if it were written.
import java.io.IOException;
import lombok.*;

class Bodies {
    static class Door {
        boolean open = true;
        //@ assignable open; ensures !open;
        public void close() { open = false; }
    }

    // case cleanupClosesAtTheEnd: ok
    //@ ensures !door.open;
    static void pass(Door door) { @Cleanup Door held = door; }

    // case cleanupLeavesNothingOpen: error postcondition
    //@ requires door.open; ensures door.open;
    static void visit(Door door) { @Cleanup Door held = door; }

    // case nonNullGuardsTheBody: ok
    //@ ensures \result >= 0;
    static int length(/*@ nullable @*/ @NonNull String text) { return text.length(); }

    // case nonNullThrows: error exception
    //@ normal_behavior ensures \result == 1;
    static int one(/*@ nullable @*/ @NonNull String text) { return 1; }

    // case valHasTheTypeOfItsValue: ok
    //@ requires n < 100; ensures \result == n + 1;
    static int next(int n) { val sum = n + 1; return sum; }

    @SneakyThrows
    static void fail() { throw new IOException(); }

    // case aSneakyThrowIsAThrow: error exception
    //@ normal_behavior ensures true;
    @SneakyThrows
    static void quiet() { throw new IOException(); }

    // case aSneakyThrowReachesTheCaller: error postcondition
    //@ ensures \result == 0;
    static int caught() {
        try { fail(); } catch (RuntimeException | Error unchecked) { return 0; } catch (Exception checked) { return 1; }
        return 0;
    }
}
