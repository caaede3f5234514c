// An overrider with no contract throws what its body does, whatever the JDK's method lists.
class ThrowingOverrider {
    static final class Refusing implements Comparable<Refusing> {
        public int compareTo(Refusing other) { throw new IllegalStateException(); }
    }

    // case catchRuns: error postcondition
    //@ ensures \result;
    static boolean refused(Refusing it) {
        try { return it.compareTo(it) == 0; } catch (IllegalStateException caught) { return false; }
    }

    // case catchKeepsTheContract: ok
    //@ ensures \result;
    static boolean handled(Refusing it) {
        try { return it.compareTo(it) == 0; } catch (IllegalStateException caught) { return true; }
    }
}
