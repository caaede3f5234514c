// Two collections share nothing in a build that makes no view.
// case separateCollectionsPassed: ok
import java.util.*;

class Use {
    //@ ensures true;
    static int drop(Map<String, String> m, Set<String> keys) {
        if (keys.isEmpty()) return 0;
        m.clear();
        return 10 / keys.size();
    }
}

public class SeparateCollectionsPassed {
    public static void main(String[] args) throws Exception {
        Map<String, String> m = new HashMap<>();
        Set<String> keys = new HashSet<>();
        keys.add("a");
        Use.drop(m, keys);
    }
}
