// A sort of an array permutes it.
import java.util.Arrays;

class Permutations {
    // case nothingIsLostOrGained: ok
    //@ ensures (\forall int k; 0 <= k && k < a.length; (\exists int j; 0 <= j && j < a.length; a[j] == \old(a[k])));
    //@ ensures (\forall int k; 0 <= k && k < a.length; (\exists int j; 0 <= j && j < a.length; a[k] == \old(a[j])));
    static void elements(int[] a) { Arrays.sort(a); }

    // case countsAndSumStay: ok
    //@ ensures (\num_of int k; 0 <= k && k < a.length; a[k] == x) == \old((\num_of int k; 0 <= k && k < a.length; a[k] == x));
    //@ ensures (\sum int k; 0 <= k && k < a.length; a[k]) == \old((\sum int k; 0 <= k && k < a.length; a[k]));
    static void counts(int[] a, int x) { Arrays.sort(a); }

    // case distinctElementsRiseStrictly: ok
    //@ requires (\forall int i, j; 0 <= i && i < j && j < a.length; a[i] != a[j]);
    //@ ensures (\forall int i, j; 0 <= i && i < j && j < a.length; a[i] < a[j]);
    static void distinct(long[] a) { Arrays.sort(a); }

    // case othersMayNot: error postcondition
    //@ ensures (\forall int i, j; 0 <= i && i < j && j < a.length; a[i] < a[j]);
    static void any(long[] a) { Arrays.sort(a); }

    // case elementsMove: error postcondition
    //@ requires a.length > 1;
    //@ ensures a[0] == \old(a[0]);
    static void first(int[] a) { Arrays.sort(a); }

    // case rangeKeepsItsOwnElements: ok
    //@ requires 0 <= n && n <= a.length && (\forall int k; 0 <= k && k < n; a[k] > 0);
    //@ ensures (\forall int k; 0 <= k && k < n; a[k] > 0);
    static void range(int[] a, int n) { Arrays.sort(a, 0, n); }

    // case objectsStayNonNull: ok
    //@ requires \nonnullelements(words);
    //@ ensures \nonnullelements(words);
    static void words(String[] words) { Arrays.sort(words, null); }
}
