// Big numbers have values.
import java.math.*;
class BigValue {
    // case sum: ok
    //@ ensures \result.longValue() == a + b;
    static BigInteger sum(int a, int b) { return BigInteger.valueOf(a).add(BigInteger.valueOf(b)); }
}
