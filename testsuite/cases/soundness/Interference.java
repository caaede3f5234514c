// A built-in postcondition is void if the user's code that the method runs may change an operand.
import java.util.*;
import java.util.concurrent.*;

class Interference {
    static final StringBuilder LOG = new StringBuilder();

    static final class Erasing {
        public String toString() {
            LOG.setLength(0);
            return "";
        }
    }

    // case toStringClearsTheBuilder: error postcondition
    //@ ensures LOG.length() >= 3;
    static void erased() { LOG.append("abc").append(new Erasing()); }

    // case textLeavesTheBuilder: ok
    //@ ensures LOG.length() >= 3;
    static void kept() { LOG.append("abc").append("d"); }

    // case functionRemovesTheKey: error postcondition
    //@ ensures \result;
    static boolean removed() {
        Map<String, Integer> counts = new ConcurrentHashMap<>();
        counts.put("a", 1);
        counts.compute("a", (key, count) -> { counts.remove("a"); return 5; });
        return counts.containsKey("a");
    }

    // case functionRunsAgain: error postcondition
    //@ ensures \result == 1;
    static int repeated(Map<String, Integer> counts) {
        int[] calls = {0};
        counts.compute("a", (key, count) -> { if (calls[0]++ == 0) counts.put("a", 9); return 5; });
        return calls[0];
    }

    // case functionLeavesTheMap: ok
    //@ ensures \result;
    static boolean computed() {
        Map<String, Integer> counts = new HashMap<>();
        counts.compute("a", (key, count) -> 5);
        return counts.containsKey("a");
    }
}
