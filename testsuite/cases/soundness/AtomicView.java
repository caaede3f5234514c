// A view that an AtomicReference keeps still changes with what it shows.
// case atomicView: error precondition|postcondition|assertion|invariant|exception|frame|null|bounds|division|cast|undefined|exposed
import java.util.*;
import java.util.concurrent.atomic.*;

class AtomicView {
    //@ ensures \result;
    static boolean claim() {
        Map<String, String> m = new HashMap<>();
        Set<String> v = new AtomicReference<>(m.keySet()).get();
        if (v == null) return true;
        int before = v.size();
        m.put("a", "b");
        return v.size() == before;
    }

    public static void main(String[] args) throws Exception {
        if (!claim()) throw new AssertionError("claim() returned false");
    }
}
