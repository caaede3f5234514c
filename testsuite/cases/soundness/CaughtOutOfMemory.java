// A catch of OutOfMemoryError can run.
// case caughtOutOfMemory: error null

class Buffers {
    //@ requires n >= 0;
    static int size(int n) {
        long[] b = null;
        try { b = new long[n]; } catch (OutOfMemoryError e) { }
        return b.length;
    }
}

public class CaughtOutOfMemory {
    public static void main(String[] args) throws Exception {
        try {
            Buffers.size(Integer.MAX_VALUE);
        } catch (Exception | LinkageError e) {
            throw new AssertionError(e);
        }
    }
}
