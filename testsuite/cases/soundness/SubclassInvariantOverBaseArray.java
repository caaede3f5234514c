// A subclass's invariant reads the base's private array through a query.
// case subclassInvariantOverBaseArray: error invariant|exposed|division

class Cells {
    private final int[] d = {1};
    //@ ensures first() == 1;
    Cells() {}
    //@ ensures \result == d[0];
    /*@ pure */ int first() { return d[0]; }
    void wipe() { d[0] = 0; }
}

class Positive extends Cells {
    //@ invariant first() > 0;
    int share() { return 10 / first(); }
}

public class SubclassInvariantOverBaseArray {
    public static void main(String[] args) throws Exception {
        try {
            Positive p = new Positive();
            p.wipe();
            p.share();
        } catch (Exception | LinkageError e) {
            throw new AssertionError(e);
        }
    }
}
