// UIDefaults takes a null value as a removal.
// case uiDefaultsNull: error postcondition
import java.util.*;

class UiDefaultsNull {
    //@ ensures \result;
    static boolean claim(Map<Object, Object> m) {
        m.put("k", null);
        return m.containsKey("k");
    }

    public static void main(String[] args) throws Exception {
        if (!claim(new javax.swing.UIDefaults())) throw new AssertionError("claim() returned false");
    }
}
