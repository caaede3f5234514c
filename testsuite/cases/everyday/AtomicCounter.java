// An AtomicLong is a long in a method that takes one step on it, or that keeps it to itself.
import java.util.concurrent.atomic.AtomicLong;

class AtomicCounter {
    // case secondIdIsTwo: ok
    //@ ensures \result == 2;
    static long second() {
        AtomicLong ids = new AtomicLong();
        ids.incrementAndGet();
        return ids.incrementAndGet();
    }

    // case getInASpec: ok
    //@ requires ids.get() < Long.MAX_VALUE;
    //@ ensures \result > \old(ids.get());
    static long next(AtomicLong ids) {
        return ids.incrementAndGet();
    }

    // case postIncrement: error postcondition
    //@ ensures \result == 2;
    static long first() {
        AtomicLong ids = new AtomicLong();
        ids.getAndIncrement();
        return ids.getAndIncrement();
    }
}
