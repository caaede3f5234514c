import java.util.*;
import java.util.stream.*;

// case lambdaInUnspecifiedCollector: error division
// A lambda that the method's own calls run is checked, also where the JDK's method has no spec.
public class LambdaInUnspecifiedCollector {
    /*@ ensures true; @*/ static void m() { Stream.of(0).collect(Collectors.toMap(x -> 10 / x, x -> x, (a, b) -> a, TreeMap::new)); }
    public static void main(String[] args) throws Throwable { m(); }
}
