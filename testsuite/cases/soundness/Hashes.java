// A hash is the same each time, unless an object's identity goes into it.
import java.util.*;

class Hashes {
    static /*@ pure @*/ int ofNew() { return Objects.hash(new Object(), 1); }

    static /*@ pure @*/ int ofNumbers() { return Objects.hash(1, 2); }

    // case hashOfANewObject: error assertion
    //@ requires true;
    static void identity() { assert ofNew() == ofNew(); }

    // case hashOfNumbers: ok
    //@ requires true;
    static void numbers() { assert ofNumbers() == ofNumbers(); }
}
