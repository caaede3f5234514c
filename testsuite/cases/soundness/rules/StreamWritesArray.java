import java.util.*;

// case streamWritesArray: error division
// A function may be given an element that an earlier round has stored.
public class StreamWritesArray {
    /*@ ensures true; @*/ static int m() { int[] a = {1, 2}; return Arrays.stream(a).map(x -> { a[1] = 0; return 10 / x; }).sum(); }
    public static void main(String[] args) throws Throwable { m(); }
}
