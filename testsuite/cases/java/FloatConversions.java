// Casts between floats and integers, against bounds on either side.
class FloatConversions {
    // case boxed_constant: ok
    //@ ensures \result == 1;
    static int boxedConstant() {
        Double d = 1.0;
        return d.intValue();
    }

    // case truncation_stays_below: ok
    //@ requires -10 < d && d < 10;
    //@ ensures -9 <= \result && \result <= 9;
    static long below(double d) {
        return (long) d;
    }

    // case truncation_reaches_nine: error postcondition
    //@ requires 0 <= d && d < 10;
    //@ ensures \result < 9;
    static long nine(double d) {
        return (long) d;
    }

    // case truncation_is_towards_zero: error postcondition
    //@ requires -1 < d && d < 0;
    //@ ensures \result == -1;
    static int floor(float d) {
        return (int) d;
    }

    // case nan_becomes_zero: error postcondition
    //@ requires !(d < 5);
    //@ ensures \result >= 5;
    static int notBelow(double d) {
        return (int) d;
    }

    // case rounding_keeps_exact_bounds: ok
    //@ requires 3 <= n && n <= 100;
    //@ ensures 3.0f <= \result && \result <= 100.0f;
    static float widened(int n) {
        return n;
    }

    // case rounding_reaches_the_bound: error postcondition
    //@ requires 3 <= n && n <= 100;
    //@ ensures \result < 100.0f;
    static float widenedStrictly(int n) {
        return n;
    }

    // case an_int_survives_a_double: ok
    //@ ensures \result == n;
    static int throughDouble(int n) {
        Double d = (double) n;
        return d.intValue();
    }

    // case an_int_may_not_survive_a_float: error postcondition
    //@ requires n == 16777216 || n == 16777217;
    //@ ensures \result == n;
    static int throughFloat(int n) {
        return (int) (float) n;
    }
}
