// Two parameters may be a map and its keySet().
// case keySetPassedWithItsMap: error division|precondition
import java.util.*;

class Use {
    //@ ensures true;
    static int drop(Map<String, String> m, Set<String> keys) {
        if (keys.isEmpty()) return 0;
        m.clear();
        return 10 / keys.size();
    }
}

public class KeySetPassedWithItsMap {
    public static void main(String[] args) throws Exception {
        try {
            Map<String, String> m = new HashMap<>();
            m.put("a", "b");
            Use.drop(m, m.keySet());
        } catch (Exception | LinkageError e) {
            throw new AssertionError(e);
        }
    }
}
