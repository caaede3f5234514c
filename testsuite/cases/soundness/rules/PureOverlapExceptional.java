// case pureOverlapExceptional: error postcondition|undefined
// A query's postcondition is known only where no case makes it throw.
public class PureOverlapExceptional {
    /*@ behavior ensures false; also exceptional_behavior signals_only RuntimeException; @*/ /*@ pure @*/ static int bad() { throw new RuntimeException(); }
    /*@ ensures bad() == 1 || \result == 1; @*/ static int z() { return 0; }
    /*@ requires x == 0 || bad() == 0; ensures \result == 1; @*/ static int m(int x) { return 0; }
    public static void main(String[] args) throws Throwable { if (m(0) != 1) throw new Error("post"); }
}
