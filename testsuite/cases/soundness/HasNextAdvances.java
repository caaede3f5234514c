// An unspecified hasNext() need not give the same answer twice.
// case hasNextAdvances: error assertion|frame|postcondition
import java.util.*;

class Lines implements Iterator<String> {
    int n;
    public boolean hasNext() { return n++ < 1; }
    public String next() { return "a"; }
}

class Use {
    //@ ensures true;
    static void peek(Iterator<String> i) {
        if (i.hasNext() && !i.hasNext()) {
            //@ unreachable;
            throw new AssertionError();
        }
    }
}

public class HasNextAdvances {
    public static void main(String[] args) throws Exception {
        try {
            Use.peek(new Lines());
        } catch (Exception | LinkageError e) {
            throw new AssertionError(e);
        }
    }
}
