// A view that Class.cast gives back still changes with what it shows.
// case castView: error precondition|postcondition|assertion|invariant|exception|frame|null|bounds|division|cast|undefined|exposed
import java.util.*;

class CastView {
    //@ ensures \result;
    static boolean claim() {
        Map<String, String> m = new HashMap<>();
        Set<?> v = Set.class.cast(m.keySet());
        if (v == null) return true;
        int before = v.size();
        m.put("a", "b");
        return v.size() == before;
    }

    public static void main(String[] args) throws Exception {
        if (!claim()) throw new AssertionError("claim() returned false");
    }
}
