class BinarySearch {
    //@ requires (\forall int i, j; 0 <= i && i <= j && j < sorted.length; sorted[i] <= sorted[j]);
    //@ ensures -1 <= \result && \result < sorted.length;
    //@ ensures \result >= 0 ==> sorted[\result] == key;
    //@ ensures \result < 0 ==> (\forall int k; 0 <= k && k < sorted.length; sorted[k] != key);
    static /*@ pure @*/ int indexOf(int[] sorted, int key) {
        int low = 0;
        int high = sorted.length;
        //@ loop_invariant 0 <= low && low <= high && high <= sorted.length;
        //@ loop_invariant (\forall int k; 0 <= k && k < low; sorted[k] < key);
        //@ loop_invariant (\forall int k; high <= k && k < sorted.length; sorted[k] > key);
        //@ decreases high - low;
        while (low < high) {
            int middle = low + (high - low) / 2;
            if (sorted[middle] < key) {
                low = middle + 1;
            } else if (sorted[middle] > key) {
                high = middle;
            } else {
                return middle;
            }
        }
        return -1;
    }
}
