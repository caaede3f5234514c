import java.util.*;

// case rawArrayConversion: error cast
// An array of a raw type converts unchecked.
public class RawArrayConversion {
    /*@ ensures true; @*/ static int m() { List<Integer> i = List.of(1); List<String>[] a = new List[]{i}; return a[0].get(0).length(); }
    public static void main(String[] args) throws Throwable { m(); }
}
