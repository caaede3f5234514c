// An inherited method may keep the constraint of a subclass.
// case constraintKeptByBase: ok

class Counter {
    int n = 5;
    void increment() { if (n < 10) n++; }
}

class Monotone extends Counter {
    //@ constraint n >= \old(n);
}

public class ConstraintKeptByBase {
    public static void main(String[] args) throws Exception {
        new Monotone().increment();
    }
}
