// What a stream runs by itself comes between the calls of its functions.
import java.util.stream.*;

class StreamInterference {
    static int hashed;

    static final class Counted {
        public int hashCode() { return hashed = 1; }
    }

    // case hashCodeWritesBetweenTests: error postcondition
    //@ requires hashed == 0;
    //@ ensures \result;
    static boolean counted() { return Stream.of(new Counted(), new Counted()).distinct().allMatch(it -> hashed == 0); }

    // case nothingIsWritten: ok
    //@ requires hashed == 0;
    //@ ensures \result;
    static boolean plain() { return Stream.of("a", "b").allMatch(it -> hashed == 0); }
}
