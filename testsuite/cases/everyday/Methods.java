// Short methods of many kinds, which need few annotations or none.
import java.util.*;
import java.util.function.*;

class Methods {
    // case maxFiltered: ok
    //@ requires a.length > 0 && a[0] > 0;
    //@ ensures \result <= (\max int k; 0 <= k && k < a.length && a[k] > 0; a[k]);
    static int f(int[] a) { return a[0]; }

    // case swap: ok
    //@ requires 0 <= i < a.length && 0 <= j < a.length;
    //@ assignable a[i], a[j];
    //@ ensures a[i] == \old(a[j]) && a[j] == \old(a[i]);
    static void swap(int[] a, int i, int j) { int t = a[i]; a[i] = a[j]; a[j] = t; }

    // case selectionSort: ok
    //@ ensures \forall int p, q; 0 <= p < q < a.length; a[p] <= a[q];
    static void sort(int[] a) {
        //@ maintaining 0 <= i <= a.length;
        //@ maintaining \forall int p, q; 0 <= p < i && p < q < a.length; a[p] <= a[q];
        for (int i = 0; i < a.length; i++) {
            int m = i;
            //@ maintaining i <= m < a.length && i < j <= a.length;
            //@ maintaining \forall int k; i <= k < j; a[m] <= a[k];
            for (int j = i + 1; j < a.length; j++) if (a[j] < a[m]) m = j;
            swap(a, i, m);
        }
    }

    // case isqrt: ok
    //@ requires 0 <= n <= 1000000;
    //@ ensures \result * \result <= n && n < (\result + 1) * (\result + 1);
    static int isqrt(int n) {
        int r = 0;
        //@ maintaining 0 <= r <= 1000 && r * r <= n;
        while ((r + 1) * (r + 1) <= n) r++;
        return r;
    }

    // case factorial: ok
    //@ requires 0 <= n <= 20;
    //@ ensures \result == (\product int k; 1 <= k <= n; k);
    //@ measured_by n;
    static /*@ code_bigint_math @*/ long fact(int n) { return n == 0 ? 1 : n * fact(n - 1); }

    // case identityMatrix: ok
    //@ requires 0 < n <= 100;
    //@ ensures \result.length == n && (\forall int i; 0 <= i < n; \result[i] != null && \result[i].length == n);
    static int[][] identity(int n) {
        int[][] m = new int[n][n];
        for (int i = 0; i < n; i++) m[i][i] = 1;
        return m;
    }

    // case nodeArrayStore: ok
    static class Node { int v; }
    //@ requires 0 <= n <= 100;
    //@ ensures \nonnullelements(\result);
    static Node[] nodes(int n) {
        Node[] all = new Node[n];
        for (int i = 0; i < n; i++) all[i] = new Node();
        return all;
    }

    // case swapObjects: ok
    //@ requires a.length > 1;
    static <T> void swapFirst(T[] a) { T t = a[0]; a[0] = a[1]; a[1] = t; }

    // case stringLoop: ok
    //@ ensures 0 <= \result <= s.length();
    static int vowels(String s) {
        int n = 0;
        for (int i = 0; i < s.length(); i++) if (s.charAt(i) == 'a') n++;
        for (char c : s.toCharArray()) if (c == 'e' && n < s.length()) n++;
        return n;
    }

    // case mapLoop: ok
    //@ ensures \result >= 0;
    static int entries(Map<String, Integer> m) {
        int best = 0;
        for (Map.Entry<String, Integer> e : m.entrySet()) { Integer v = e.getValue(); if (v != null && v > best) best = v; }
        return best;
    }

    // case listBuildNoInvariant: ok
    //@ requires 0 <= n <= 1000;
    //@ ensures \result.size() == n;
    static List<Integer> upTo(int n) { List<Integer> l = new ArrayList<>(); for (int i = 0; i < n; i++) l.add(i); return l; }

    // case indexedList: ok
    //@ requires \forall int k; 0 <= k < l.size(); l.get(k) != null;
    static long total(List<Integer> l) { long t = 0; for (int i = 0; i < l.size(); i++) t += l.get(i); for (int x : l) t += x; return t; }

    // case functionArgument: ok
    //@ requires a.length > 0;
    static int apply(IntUnaryOperator f, int[] a) { return f.applyAsInt(a[0]) + a[a.length - 1]; }

    // case oldInLoop: ok
    int count;
    //@ requires 0 <= n <= 100 && 0 <= count <= 100;
    //@ ensures count == \old(count) + n;
    void addAll(int n) { for (int i = 0; i < n; i++) count++; }

    // case specShift: ok
    //@ requires 0 <= k < 31;
    //@ ensures \result == (1 << k) && \result > 0;
    static int bit(int k) { return 1 << k; }

    // case doubleAverage: ok
    //@ requires 0 <= a <= 100 && 0 <= b <= 100;
    //@ ensures \result >= 0;
    static double avg(int a, int b) { return (a + b) / 2.0; }

    // case comparable: ok
    static final class V implements Comparable<V> {
        final int n;
        //@ invariant n >= 0;
        //@ requires n >= 0;
        V(int n) { this.n = n; }
        public int compareTo(V o) { return Integer.compare(n, o.n); }
        @Override public boolean equals(Object o) { return o instanceof V v && v.n == n; }
        @Override public int hashCode() { return Objects.hash(n); }
        @Override public String toString() { return String.format("V(%d)", n); }
    }

    // case userException: ok
    static class Bad extends Exception { Bad(String m) { super(m); } }
    //@ signals_only Bad;
    //@ signals (Bad e) n < 0;
    //@ ensures n >= 0;
    static void checked(int n) throws Bad { if (n < 0) throw new Bad("negative"); }

    // case mainWithArgs: ok
    //@ requires args.length > 0;
    //@ requires \nonnullelements(args);
    public static void main(String[] args) { System.out.printf("%d%n", args[0].length()); }
}
