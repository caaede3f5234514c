import java.util.*;

// case removeIfWritesMap: error precondition
// A function that is proved for a collection's elements must leave that collection alone.
public class RemoveIfWritesMap {
    /*@ requires x > 0; pure @*/ static int take(int x) { return 10 / x; }
    static void m() { Map<String, Integer> h = new LinkedHashMap<>(); h.put("a", 1); h.put("b", 1); h.values().removeIf(x -> { h.put("b", 0); return take(x) > 100; }); }
    public static void main(String[] args) throws Throwable { m(); }
}
