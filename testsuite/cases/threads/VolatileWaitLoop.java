// A loop that waits for a volatile flag may end, since another thread may set it.
// case volatileWaitLoop: error postcondition|unsupported|race

class Job {
    volatile boolean done;
    //@ ensures \result > 0;
    int await() throws InterruptedException {
        new Thread(() -> { try { Thread.sleep(200); } catch (InterruptedException e) { } done = true; }).start();
        done = false;
        while (!done) Thread.sleep(5);
        return -1;
    }
}

public class VolatileWaitLoop {
    public static void main(String[] args) throws Exception {
        try {
            if (new Job().await() <= 0) throw new AssertionError();
        } catch (Exception | LinkageError e) {
            throw new AssertionError(e);
        }
    }
}
