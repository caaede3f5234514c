// Sums and counts follow a split, a copy, a reversal and a callee's writes, with no lemma.
class FoldsAcrossRanges {
    // case splits: ok
    //@ requires 0 <= lo <= m <= hi <= a.length;
    //@ ensures (\sum int k; lo <= k < hi; a[k]) == (\sum int k; lo <= k < m; a[k]) + (\sum int k; m <= k < hi; a[k]);
    static void cut(int[] a, int lo, int m, int hi) { }

    // case splitLeavesOneOut: error postcondition
    //@ requires 0 <= lo <= m < hi <= a.length;
    //@ ensures (\sum int k; lo <= k < hi; a[k]) == (\sum int k; lo <= k < m; a[k]) + (\sum int k; m < k < hi; a[k]);
    static void gap(int[] a, int lo, int m, int hi) { }

    // case joins: ok
    //@ requires a.length + b.length <= 1000000;
    //@ ensures \forall int v; (\num_of int k; 0 <= k < \result.length; \result[k] == v)
    //@     == (\num_of int k; 0 <= k < a.length; a[k] == v) + (\num_of int k; 0 <= k < b.length; b[k] == v);
    static int[] join(int[] a, int[] b) {
        int[] both = new int[a.length + b.length];
        System.arraycopy(a, 0, both, 0, a.length);
        System.arraycopy(b, 0, both, a.length, b.length);
        return both;
    }

    // case joinOverwrites: error postcondition
    //@ requires a.length + b.length <= 1000000;
    //@ ensures (\sum int k; 0 <= k < \result.length; \result[k]) == (\sum int k; 0 <= k < a.length; a[k]) + (\sum int k; 0 <= k < b.length; b[k]);
    static int[] overwrite(int[] a, int[] b) {
        int[] both = new int[a.length + b.length];
        System.arraycopy(a, 0, both, 0, a.length);
        System.arraycopy(b, 0, both, 0, b.length);
        return both;
    }

    // case mirrors: ok
    //@ requires a.length == b.length && (\forall int k; 0 <= k < a.length; b[k] == a[a.length - 1 - k]);
    //@ ensures (\sum int k; 0 <= k < a.length; a[k]) == (\sum int k; 0 <= k < b.length; b[k]);
    static void mirror(int[] a, int[] b) { }

    // case isMonotone: ok
    //@ requires a.length == b.length && (\forall int k; 0 <= k < a.length; a[k] <= b[k]);
    //@ ensures (\sum int k; 0 <= k < a.length; a[k]) <= (\sum int k; 0 <= k < b.length; b[k]);
    static void below(int[] a, int[] b) { }

    // case isNotStrict: error postcondition
    //@ requires a.length == b.length && a.length > 0 && (\forall int k; 0 <= k < a.length; a[k] <= b[k]);
    //@ ensures (\sum int k; 0 <= k < a.length; a[k]) < (\sum int k; 0 <= k < b.length; b[k]);
    static void strictlyBelow(int[] a, int[] b) { }

    // case differsAtOneKey: ok
    //@ requires a.length == b.length && 0 <= i < a.length && (\forall int k; 0 <= k < a.length && k != i; a[k] == b[k]);
    //@ ensures (\sum int k; 0 <= k < a.length; a[k]) - a[i] == (\sum int k; 0 <= k < b.length; b[k]) - b[i];
    static void almost(int[] a, int[] b, int i) { }

    // case differsAtTwoKeys: error postcondition
    //@ requires a.length == b.length && 0 <= i < a.length && (\forall int k; 0 <= k < a.length && k != i && k != j; a[k] == b[k]);
    //@ ensures (\sum int k; 0 <= k < a.length; a[k]) - a[i] == (\sum int k; 0 <= k < b.length; b[k]) - b[i];
    static void less(int[] a, int[] b, int i, int j) { }
}
// case partitionPermutes: ok
class Partition {
    private static void swap(int[] a, int i, int j) { int t = a[i]; a[i] = a[j]; a[j] = t; }

    //@ requires 0 <= lo < hi <= a.length;
    //@ assignable a[lo .. hi - 1];
    //@ ensures lo <= \result < hi;
    //@ ensures \forall int k; lo <= k < \result; a[k] < a[\result];
    //@ ensures \forall int k; \result < k < hi; a[k] >= a[\result];
    //@ ensures \forall int v; (\num_of int k; lo <= k < hi; a[k] == v) == \old((\num_of int k; lo <= k < hi; a[k] == v));
    static int partition(int[] a, int lo, int hi) {
        int pivot = a[hi - 1], i = lo;
        //@ loop_invariant lo <= i <= j < hi && a[hi - 1] == pivot;
        //@ loop_invariant \forall int k; lo <= k < i; a[k] < pivot;
        //@ loop_invariant \forall int k; i <= k < j; a[k] >= pivot;
        //@ loop_invariant \forall int v; (\num_of int k; lo <= k < hi; a[k] == v) == \old((\num_of int k; lo <= k < hi; a[k] == v));
        for (int j = lo; j < hi - 1; j++) if (a[j] < pivot) swap(a, i++, j);
        swap(a, i, hi - 1);
        return i;
    }
}
