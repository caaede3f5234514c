// The values of an IdentityHashMap are searched with ==.
// case identityValues: error postcondition
import java.util.*;

class IdentityValues {
    //@ ensures \result;
    static boolean claim() {
        Map<String, String> m = new IdentityHashMap<>();
        m.put("k", "v");
        Collection<String> c = m.values();
        if (c instanceof Set) return true;
        String v = c.iterator().next();
        return v == null || c.contains(new String(v));
    }

    public static void main(String[] args) throws Exception {
        if (!claim()) throw new AssertionError("claim() returned false");
    }
}
