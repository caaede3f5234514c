// A subclass's constraint binds the methods that it inherits.
// case constraintInheritedMethod: error invariant

class Counter {
    int n = 5;
    void reset() { n = 0; }
}

class Monotone extends Counter {
    //@ constraint n >= \old(n);
}

public class ConstraintInheritedMethod {
    public static void main(String[] args) throws Exception {
        try {
            Monotone m = new Monotone();
            int before = m.n;
            m.reset();
            if (m.n < before) throw new AssertionError();
        } catch (Exception | LinkageError e) {
            throw new AssertionError(e);
        }
    }
}
