import java.util.*;

// case pureArrayHash: error assertion
// The hash of a new array varies.
public class PureArrayHash {
    /*@ ensures true; pure @*/ static int h() { return Objects.hash((Object) new int[0]); }
    /*@ ensures true; @*/ static void m() { assert h() == h(); }
    public static void main(String[] args) throws Throwable { m(); }
}
