import java.util.*;

// case pureOverBitSet: error assertion
// A query reads what the `accessible` clauses of its callees list.
public class PureOverBitSet {
    /*@ ensures true; pure @*/ static int c(BitSet b) { return b.cardinality(); }
    /*@ ensures true; @*/ static void m(BitSet b) { int k = c(b); b.set(1); assert k == c(b); }
    public static void main(String[] args) throws Throwable { m(new BitSet()); }
}
