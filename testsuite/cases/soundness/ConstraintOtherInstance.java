// A constraint binds a write to another instance.
// case constraintOtherInstance: error invariant

class Counter {
    int n;
    //@ constraint n >= \old(n);
    void increment() { if (n < 10) n++; }
    void drain(Counter other) { if (other != this) other.n = 0; }
}

public class ConstraintOtherInstance {
    public static void main(String[] args) throws Exception {
        try {
            Counter a = new Counter(), b = new Counter();
            b.increment();
            int before = b.n;
            a.drain(b);
            if (b.n < before) throw new AssertionError();
        } catch (Exception | LinkageError e) {
            throw new AssertionError(e);
        }
    }
}
