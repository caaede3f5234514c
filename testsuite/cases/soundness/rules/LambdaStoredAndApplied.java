import java.util.*;
import java.util.function.*;

// case lambdaStoredAndApplied: error precondition
// A lambda that is also stored is proved for any argument.
public class LambdaStoredAndApplied {
    static /*@ nullable @*/ Function<Integer, Integer> f;
    /*@ requires x > 0; @*/ static int take(int x) { return 10 / x; }
    static void m() { Optional.of(1).map(f = x -> take(x)); }
    public static void main(String[] args) throws Throwable { m(); f.apply(0); }
}
