// replaceAll(pattern, null) returns when nothing matches.
// case replaceAllNull: error precondition|postcondition|assertion|invariant|exception|frame|null|bounds|division|cast|undefined|exposed
import java.util.*;

class ReplaceAllNull {
    //@ ensures \result;
    static boolean claim(String s) {
        try { s.replaceAll("x", null); } catch (RuntimeException e) { return true; }
        return false;
    }

    public static void main(String[] args) throws Exception {
        if (!claim("a")) throw new AssertionError("claim() returned false");
    }
}
