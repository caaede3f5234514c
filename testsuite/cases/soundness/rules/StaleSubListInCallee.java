import java.util.*;

// case staleSubListInCallee: error exception
// A method with a contract may throw if it is given a stale view.
public class StaleSubListInCallee {
    /*@ ensures \result >= 0; @*/ static int size(List<Integer> l) { return l.size(); }
    /*@ normal_behavior ensures true; @*/ static int m() { List<Integer> l = new ArrayList<>(); List<Integer> s = l.subList(0, 0); l.add(1); return size(s); }
    public static void main(String[] args) throws Throwable { m(); }
}
