// A view made by a constructor with no spec changes with the map behind it.
// case bindingsView: error precondition|postcondition|assertion|invariant|exception|frame|null|bounds|division|cast|undefined|exposed
import java.util.*;

class BindingsView {
    //@ ensures \result;
    static boolean claim() {
        Map<String, Object> m = new HashMap<>();
        Map<String, Object> b = new javax.script.SimpleBindings(m);
        int before = b.size();
        m.put("a", "b");
        return b.size() == before;
    }

    public static void main(String[] args) throws Exception {
        if (!claim()) throw new AssertionError("claim() returned false");
    }
}
