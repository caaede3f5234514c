import java.util.*;

// case caughtInRemoveIf: error postcondition
// A fault in a lambda that a handler provides for is a throw.
public class CaughtInRemoveIf {
    static class C { int k; /*@ invariant k >= 0; @*/
     /*@ ensures \result == 0; @*/ int m() { List<Integer> l = new ArrayList<>(); l.add(0); try { l.removeIf(x -> 10 / x > 1); } catch (ArithmeticException e) { return 1; } return 0; } }
    public static void main(String[] args) throws Throwable { if (new C().m() != 0) throw new Error("post"); }
}
