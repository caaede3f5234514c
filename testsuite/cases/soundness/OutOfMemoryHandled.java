// A catch of a VM error may keep the contract.
// case outOfMemoryHandled: ok

class Buffers {
    //@ requires n >= 0;
    //@ ensures \result >= 0;
    static int size(int n) {
        try { return new long[n].length; } catch (OutOfMemoryError e) { return 0; }
    }
}

public class OutOfMemoryHandled {
    public static void main(String[] args) throws Exception {
        Buffers.size(Integer.MAX_VALUE);
    }
}
