import java.util.*;

// case pureReturnsViaObjectsToString: error assertion
// A method of the JDK may make a new string through another.
public class PureReturnsViaObjectsToString {
    /*@ ensures true; pure nullable @*/ static Object o(Integer s) { return Objects.toString(s); }
    /*@ ensures true; @*/ static void m(Integer i) { assert o(i) == o(i); }
    public static void main(String[] args) throws Throwable { m(1); }
}
