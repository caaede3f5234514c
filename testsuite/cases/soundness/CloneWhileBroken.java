// An object must meet its invariant when super.clone() copies it.
// case cloneWhileBroken: error invariant|division

class Draft implements Cloneable {
    int n = 1;
    //@ invariant n > 0;
    void edit() throws CloneNotSupportedException {
        n = 0;
        Draft snapshot;
        try { snapshot = (Draft) super.clone(); } finally { n = 1; }
        snapshot.share();
    }
    int share() { return 10 / n; }
}

public class CloneWhileBroken {
    public static void main(String[] args) throws Exception {
        try {
            new Draft().edit();
        } catch (Exception | LinkageError e) {
            throw new AssertionError(e);
        }
    }
}
