// The iterator of a stream runs its pipeline, so hasNext may throw.
// case streamIteratorThrows: error exception
import java.util.*;
import java.util.stream.*;

class StreamIteratorThrows {
    //@ normal_behavior
    //@ requires true;
    static void claim(Iterator<Integer> it) {
        it.hasNext();
    }

    public static void main(String[] args) throws Exception {
        Iterator<Integer> it = Stream.of("x").map(Integer::parseInt).iterator();
        if (it == null) return;
        claim(it);
    }
}
