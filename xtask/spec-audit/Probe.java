import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Delayed;
import java.util.concurrent.TimeUnit;

/** A user's object, which notes each time that the library runs its code. It serves as a key and an element. */
public final class Probe implements Comparable<Object> {
    /** A method of the user's object that was run. */
    record Run(Object object, String method) { }

    static final List<Run> RUNS = new ArrayList<>();

    /** How many of the user's methods are running. What those call in turn is not the member's doing. */
    static int depth;

    /** The call under audit, until the subclass has passed it on to the library. */
    static Run audited;

    /** Notes the start of a subclass's method, and gives the depth to go back to at its end. */
    public static int enter(Object object, String method) {
        if (audited != null && audited.object() == object && audited.method().equals(method)) {
            audited = null;
            return depth;
        }
        ran(object, method);
        return depth++;
    }

    public static void ran(Object object, String method) {
        if (depth == 0 && Thread.currentThread() == Watchdog.AUDITOR) {
            RUNS.add(new Run(object, method));
            // A call that does not end is dropped, like one that fills the heap.
            if (RUNS.size() > 100_000) {
                RUNS.clear();
                throw new OutOfMemoryError();
            }
        }
    }

    /** A user's implementation of the interface, which does what the target does. */
    public static <T> T of(Class<T> type, Object target) {
        return type.cast(Proxy.newProxyInstance(Probe.class.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
            ran(proxy, method.getName());
            depth++;
            try {
                return method.invoke(target, arguments);
            } catch (InvocationTargetException thrown) {
                throw thrown.getCause();
            } finally {
                depth--;
            }
        }));
    }

    public static Delayed delayed() {
        return of(Delayed.class, new Delayed() {
            @Override
            public long getDelay(TimeUnit unit) {
                return 1;
            }

            @Override
            public int compareTo(Delayed other) {
                return 0;
            }
        });
    }

    @Override
    public boolean equals(Object other) {
        ran(this, "equals");
        return other instanceof Probe;
    }

    @Override
    public int hashCode() {
        ran(this, "hashCode");
        return 0;
    }

    @Override
    public String toString() {
        ran(this, "toString");
        return "probe";
    }

    @Override
    public int compareTo(Object other) {
        ran(this, "compareTo");
        return 0;
    }
}
