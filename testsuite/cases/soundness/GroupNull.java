// Matcher.group() gives null after usePattern.
// case groupNull: error precondition|postcondition|assertion|invariant|exception|frame|null|bounds|division|cast|undefined|exposed
import java.util.*;
import java.util.regex.*;

class GroupNull {
    //@ ensures \result;
    static boolean claim() {
        Matcher m = Pattern.compile("a").matcher("a");
        m.find();
        m.usePattern(Pattern.compile("b"));
        return m.group() != null;
    }

    public static void main(String[] args) throws Exception {
        if (!claim()) throw new AssertionError("claim() returned false");
    }
}
