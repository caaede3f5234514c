// ZoneId.ofOffset throws IllegalArgumentException for a bad prefix.
// case zoneOfOffset: error precondition|postcondition|assertion|invariant|exception|frame|null|bounds|division|cast|undefined|exposed
import java.util.*;
import java.time.*;

class ZoneOfOffset {
    //@ normal_behavior
    //@ requires true;
    static void claim() {
        try { ZoneId.ofOffset("CET", ZoneOffset.UTC); } catch (DateTimeException | ArithmeticException e) { }
    }

    public static void main(String[] args) throws Exception {
        claim();
    }
}
