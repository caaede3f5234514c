// flags: --cross-check
// The solver confirms each step that the built-in procedures take, and the verdicts stay the same.
// case midpoint: ok
class Midpoint {
    //@ requires 0 <= low && low <= high;
    //@ ensures low <= \result && \result <= high;
    static int of(int low, int high) { return (low + high) >>> 1; }
}
// case signedMidpoint: error postcondition
class SignedMidpoint {
    //@ requires 0 <= low && low <= high;
    //@ ensures low <= \result && \result <= high;
    static int of(int low, int high) { return (low + high) / 2; }
}
// case fill: ok
class Fill {
    //@ ensures \forall int k; 0 <= k < a.length; a[k] == x;
    static void fill(int[] a, int x) { for (int i = 0; i < a.length; i++) a[i] = x; }
}
