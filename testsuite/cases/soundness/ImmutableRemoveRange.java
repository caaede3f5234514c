// An immutable list refuses remove before it looks at the index.
// case immutableRemoveRange: error exception
import java.util.*;

class ImmutableRemoveRange {
    //@ normal_behavior
    //@ requires true;
    static void claim() {
        try { List.of("a").remove(5); } catch (IndexOutOfBoundsException e) { }
    }

    public static void main(String[] args) throws Exception {
        claim();
    }
}
