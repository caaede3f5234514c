import java.lang.reflect.Method;
import java.util.concurrent.locks.LockSupport;

/** Interrupts a call that waits, such as a take from an empty queue. No listed object makes one wait for good. */
final class Watchdog {
    static final Thread AUDITOR = Thread.currentThread();

    private static boolean isCalling;

    private Watchdog() { }

    static void start() {
        Thread watchdog = new Thread(() -> {
            while (true) {
                LockSupport.parkNanos(2_000_000);
                interruptIfWaiting();
            }
        });
        watchdog.setDaemon(true);
        watchdog.start();
    }

    static Object invoke(Method method, Object self, Object[] arguments) throws ReflectiveOperationException {
        setCalling(true);
        try {
            return method.invoke(self, arguments);
        } finally {
            setCalling(false);
        }
    }

    private static synchronized void setCalling(boolean value) {
        isCalling = value;
        Thread.interrupted();
    }

    private static synchronized void interruptIfWaiting() {
        Thread.State state = AUDITOR.getState();
        if (isCalling && (state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING)) {
            AUDITOR.interrupt();
        }
    }
}
