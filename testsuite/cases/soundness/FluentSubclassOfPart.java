// The private part is of a subclass that returns `this`.
// case fluentSubclassOfPart: error exposed|invariant|division

class Part {
    int n = 1;
    //@ ensures n == 1;
    Part() {}
    void zero() { n = 0; }
    /*@ nullable */ Part editor() { return null; }
}

class Editable extends Part {
    //@ ensures n == 1;
    Editable() {}
    Part editor() { return this; }
}

class Owner {
    private final Part part;
    //@ invariant part.n > 0;
    Owner(boolean editable) { if (editable) part = new Editable(); else part = new Part(); }
    /*@ nullable */ Part editor() { return part.editor(); }
    int share() { return 10 / part.n; }
}

public class FluentSubclassOfPart {
    public static void main(String[] args) throws Exception {
        try {
            Owner o = new Owner(true);
            o.editor().zero();
            o.share();
        } catch (Exception | LinkageError e) {
            throw new AssertionError(e);
        }
    }
}
