// Calendar.setTimeZone(null) returns.
// case nullTimeZone: error precondition|postcondition|assertion|invariant|exception|frame|null|bounds|division|cast|undefined|exposed
import java.util.*;

class NullTimeZone {
    //@ requires n > 0;
    static void positive(int n) {
        if (n <= 0) throw new AssertionError("precondition broken");
    }

    public static void main(String[] args) throws Exception {
        Calendar.getInstance().setTimeZone(null);
        positive(-1);
    }
}
