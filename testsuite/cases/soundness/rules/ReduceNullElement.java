import java.util.*;

// case reduceNullElement: error null
// A stream's elements may be null in the function that folds them.
public class ReduceNullElement {
    /*@ ensures true; @*/ static void m(List<String> l) { l.stream().reduce(0, (n, s) -> n + s.length(), (a, b) -> 0); }
    public static void main(String[] args) throws Throwable { m(Arrays.asList("a", null)); }
}
