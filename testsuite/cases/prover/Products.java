// Signs, order and divisibility of products and quotients need no lemma.
class Products {
    // case shareIsAtMostTheWhole: ok
    //@ requires 0 <= x && 0 <= r <= 100;
    //@ ensures 0 <= \result <= x;
    static long share(int x, int r) { return (long) x * r / 100; }

    // case shareOfMoreThanAll: error postcondition
    //@ requires 0 <= x && 0 <= r <= 101;
    //@ ensures \result <= x;
    static long bigShare(int x, int r) { return (long) x * r / 100; }

    // case shareOfAnyTotal: ok
    //@ requires 0 <= x && 0 <= part <= total && total > 0;
    //@ ensures 0 <= \result <= x;
    static long part(int x, int part, int total) { return (long) x * part / total; }

    // case shareOverflows: error postcondition
    //@ requires 0 <= x && 0 <= part <= total && total > 0;
    //@ ensures 0 <= \result <= x;
    static int narrowPart(int x, int part, int total) { return x * part / total; }

    // case quotientIsMonotone: ok
    //@ requires 0 <= a <= b && d > 0;
    //@ ensures a / d <= b / d;
    static void monotone(int a, int b, int d) { }

    // case quotientIsNotStrict: error postcondition
    //@ requires 0 <= a < b && d > 0;
    //@ ensures a / d < b / d;
    static void strict(int a, int b, int d) { }

    // case largerDivisorGivesLess: ok
    //@ requires 0 <= a && 0 < d <= e;
    //@ ensures a / e <= a / d;
    static void antitone(int a, int d, int e) { }

    // case areasAreOrdered: ok
    //@ requires 0 <= a <= b && 0 <= c <= d;
    //@ ensures a * c <= b * d;
    static void areas(int a, int b, int c, int d) { }

    // case negativeSidesAreNot: error postcondition
    //@ requires a <= b && 0 <= c <= d;
    //@ ensures a * c <= b * d;
    static void signedAreas(int a, int b, int c, int d) { }

    // case rowMajorIndex: ok
    //@ requires 0 <= row < rows && 0 <= column < columns && cells.length == rows * columns;
    //@ ensures \result / columns == row && \result % columns == column;
    static int index(int[] cells, int rows, int columns, int row, int column) {
        cells[row * columns + column] = 1;
        return row * columns + column;
    }

    // case wrongStride: error bounds
    //@ requires 0 <= row < rows && 0 <= column < columns && cells.length == rows * columns;
    static int cell(int[] cells, int rows, int columns, int row, int column) { return cells[row * rows + column]; }

    // case pagesHoldAll: ok
    //@ requires 0 <= items <= 1000000 && 0 < size <= 1000;
    //@ ensures (\result - 1) * size < items <= \result * size;
    static int pages(int items, int size) { return (items + size - 1) / size; }

    // case cancels: ok
    //@ requires d != 0;
    //@ ensures a * d / d == a && a * d % d == 0;
    static void cancel(int a, int d) { }

    // case meansAreOrdered: ok
    //@ ensures (a - b) * (a - b) >= 0;
    //@ ensures 4 * a * b <= (a + b) * (a + b);
    static void means(int a, int b) { }

    // case meansMayBeEqual: error postcondition
    //@ ensures 4 * a * b < (a + b) * (a + b);
    static void strictMeans(int a, int b) { }

    // case gauss: ok
    //@ requires 0 <= n <= 10000;
    //@ ensures \result == n * (n + 1) / 2;
    static int triangle(int n) {
        int sum = 0;
        //@ loop_invariant 0 <= i <= n && 2 * sum == i * (i + 1);
        for (int i = 0; i < n; i++) sum += i + 1;
        return sum;
    }
}
