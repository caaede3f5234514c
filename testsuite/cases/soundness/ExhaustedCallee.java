// A `catch` that names a VM error may find any callee stopped halfway.
class ExhaustedCallee {
    static final class Box {
        int value = 1;
        //@ invariant value == 1;

        void refill() {
            value = 0;
            long[] room = new long[Integer.MAX_VALUE];
            value = 1;
        }

        void reserve() { long[] room = new long[Integer.MAX_VALUE]; }
    }

    // case calleeWrites: error invariant
    //@ ensures \result == 1;
    static int refilled(Box box) {
        try { box.refill(); } catch (OutOfMemoryError caught) {}
        return box.value;
    }

    // case calleeOnlyAllocates: ok
    //@ ensures \result == 1;
    static int reserved(Box box) {
        try { box.reserve(); } catch (OutOfMemoryError caught) {}
        return box.value;
    }
}
