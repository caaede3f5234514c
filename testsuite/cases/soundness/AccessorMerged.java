// Consecutive record patterns of one class may call the accessor only once.
// case accessorMerged: error precondition|postcondition|assertion|invariant|exception|frame|null|bounds|division|cast|undefined|exposed
import java.util.*;

class AccessorMerged {
    static int n;

    record Box(Object v) {
        //@ assignable n;
        //@ ensures n == (int) (\old(n) + 1);
        public Object v() { n++; return "s"; }
    }

    //@ ensures \result;
    static boolean claim(Object o) {
        n = 0;
        switch (o) {
            case Box(Integer i) -> { return true; }
            case Box(String s) -> { return n == 2; }
            default -> { return true; }
        }
    }

    public static void main(String[] args) throws Exception {
        if (!claim(new Box("s"))) throw new AssertionError("claim() returned false");
    }
}
