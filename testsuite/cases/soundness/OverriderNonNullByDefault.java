// The JDK must not pass null to an overrider's non-null parameter.
// case overriderNonNullByDefault: error null|precondition|spec
import java.util.*;
import java.util.function.*;

class Printer implements Consumer<String> {
    int total;
    //@ ensures true;
    public void accept(String s) { total = s.length(); }
}

public class OverriderNonNullByDefault {
    public static void main(String[] args) throws Exception {
        try {
            List<String> l = Arrays.asList("a", null);
            l.forEach(new Printer());
        } catch (Exception | LinkageError e) {
            throw new AssertionError(e);
        }
    }
}
