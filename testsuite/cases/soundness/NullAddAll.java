// Collections.addAll returns on a null collection if there is nothing to add.
// case nullAddAll: error precondition
import java.util.*;

class NullAddAll {
    //@ requires n > 0;
    static void positive(int n) {
        if (n <= 0) throw new AssertionError("precondition broken");
    }

    public static void main(String[] args) throws Exception {
        Collections.addAll(null);
        positive(-1);
    }
}
