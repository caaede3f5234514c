// The natural order of BigDecimal merges 1.0 and 1.00, which are not equal.
// case decimalTreeSet: error precondition|postcondition|assertion|invariant|exception|frame|null|bounds|division|cast|undefined|exposed
import java.util.*;
import java.math.*;

class DecimalTreeSet {
    //@ ensures \result;
    static boolean claim(BigDecimal a, BigDecimal b) {
        Set<BigDecimal> h = new HashSet<>(), s = new TreeSet<>();
        h.add(a); h.add(b);
        s.add(a); s.add(b);
        return s.size() == h.size();
    }

    public static void main(String[] args) throws Exception {
        if (!claim(new BigDecimal("1.0"), new BigDecimal("1.00"))) throw new AssertionError("claim() returned false");
    }
}
