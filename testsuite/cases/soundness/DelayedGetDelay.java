// DelayQueue.poll runs getDelay.
// case delayedGetDelay: error precondition|postcondition|assertion|invariant|exception|frame|null|bounds|division|cast|undefined|exposed
import java.util.*;
import java.util.concurrent.*;

class DelayedGetDelay {
    static int n;
    static class Later implements Delayed {
        public long getDelay(TimeUnit unit) { n++; return 0; }
        public int compareTo(Delayed other) { return 0; }
    }

    //@ ensures \result;
    static boolean claim(Queue<Delayed> q) {
        n = 0;
        q.poll();
        return n == 0;
    }

    public static void main(String[] args) throws Exception {
        Queue<Delayed> q = new DelayQueue<>();
        q.add(new Later());
        if (!claim(q)) throw new AssertionError("claim() returned false");
    }
}
