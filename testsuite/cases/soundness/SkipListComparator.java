// A ConcurrentSkipListSet tells elements apart by its comparator.
// case skipListComparator: error postcondition
import java.util.*;
import java.util.concurrent.*;

class SkipListComparator {
    //@ ensures \result;
    static boolean claim() {
        Set<String> s = new ConcurrentSkipListSet<>(String.CASE_INSENSITIVE_ORDER);
        s.clear();
        s.add("a");
        return !s.contains("A");
    }

    public static void main(String[] args) throws Exception {
        if (!claim()) throw new AssertionError("claim() returned false");
    }
}
