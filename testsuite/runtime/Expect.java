import java.util.concurrent.Callable;

/** What the programs in this folder say of their own run-time checks. */
final class Expect {
    interface Action {
        void run() throws Exception;
    }

    private Expect() {}

    static void violation(String message, Action action) throws Exception {
        try {
            action.run();
        } catch (AssertionError violation) {
            if (!violation.getMessage().contains(message)) {
                throw new IllegalStateException("wanted: " + message, violation);
            }
            return;
        }
        throw new IllegalStateException("no violation: " + message);
    }

    static void value(Object wanted, Callable<Object> action) throws Exception {
        Object value = action.call();
        if (!wanted.equals(value)) {
            throw new IllegalStateException("wanted " + wanted + ", got " + value);
        }
    }
}
