// ZonedDateTime.ofLocal returns for a null offset.
// case nullPreferredOffset: error precondition|postcondition|assertion|invariant|exception|frame|null|bounds|division|cast|undefined|exposed
import java.util.*;
import java.time.*;

class NullPreferredOffset {
    //@ requires n > 0;
    static void positive(int n) {
        if (n <= 0) throw new AssertionError("precondition broken");
    }

    public static void main(String[] args) throws Exception {
        ZonedDateTime.ofLocal(LocalDateTime.MIN, ZoneOffset.UTC, null);
        positive(-1);
    }
}
