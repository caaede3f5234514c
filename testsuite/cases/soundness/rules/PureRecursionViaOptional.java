import java.util.*;

// case pureRecursionViaOptional: error termination
// Recursion through a lambda that the JDK runs needs a measure too.
public class PureRecursionViaOptional {
    /*@ ensures \result == 1 && \result == 2; pure @*/ static int bad() { return Optional.of(1).map(x -> bad()).get(); }
    /*@ requires x == 0 || bad() == 0; ensures \result == 1; @*/ static int m(int x) { return 0; }
    public static void main(String[] args) throws Throwable { if (m(0) != 1) throw new Error("post"); }
}
