import java.util.*;
import java.util.function.*;
import java.util.stream.*;

// case lambdaInLocalToStream: error division
// A lambda that the method's own calls run is checked, also through a variable.
public class LambdaInLocalToStream {
    /*@ ensures true; @*/ static Object m() { Function<Integer, Integer> f = x -> 10 / x; return Stream.of(0).map(f).toList(); }
    public static void main(String[] args) throws Throwable { m(); }
}
