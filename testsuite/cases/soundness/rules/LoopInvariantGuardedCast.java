// case loopInvariantGuardedCast: error postcondition
// A cast under a condition says nothing of an array's elements elsewhere.
public class LoopInvariantGuardedCast {
    /*@ ensures \result == 1; @*/ static int m() { Object[] a = {1}; /*@ loop_invariant a instanceof String[] ==> ((String[]) a)[0] != null; @*/ for (int i = 0; i < 1; i++) { } return 0; }
    public static void main(String[] args) throws Throwable { if (m() != 1) throw new Error("post"); }
}
