// A stream is empty only if its source is.
import java.util.*;
class StreamNonEmpty {
    // case largest: ok
    //@ requires a.length > 0;
    static int largest(int[] a) { return Arrays.stream(a).max().getAsInt(); }
}
