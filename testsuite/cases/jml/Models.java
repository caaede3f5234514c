// Model methods that mean their bodies, and recursion with no written measure.
class Definitions {
    int count;

    /*@ model static int twice(int x) { return 2 * x; }
      @ model static int sign(int x) {
      @     if (x == 0) return 0;
      @     int size = x < 0 ? -1 : 1;
      @     return size;
      @ }
      @ model \locset footprint() { return \singleton(count); }
      @ ensures \result == (count == \old(count) + 1);
      @ model two_state boolean grew();
      @*/

    // case bodyIsTheMeaning: ok
    void uses() {
        //@ assert twice(4) == 8 && sign(-9) == -1 && sign(0) == 0;
    }

    // case bodyWrapsAround: error assertion
    //@ requires x > 0;
    void wraps(int x) {
        //@ assert twice(x) > 0;
    }

    // case twoStates: ok
    //@ requires count < 100;
    //@ assignable footprint();
    //@ ensures grew();
    void grow() { count++; }

    // case twoStatesAreNotOne: error postcondition
    //@ ensures grew();
    void stay() {}

    // case queryNamesItself: ok
    //@ ensures \result == isEven();
    /*@ pure @*/ boolean isEven() { return count % 2 == 0; }

    //@ ensures isEven();
    void reset() { count = 4; }

    // case queryNamesItselfAndFails: error postcondition
    //@ ensures isEven();
    void spoil() { count = 3; }
}

// case shapes: ok
class Shape {
    //@ model int sides() { return 0; }
}

final class Square extends Shape {
    //@ model int sides() { return 4; }

    // case overriderDecides: ok
    static void known(Square square) {
        //@ assert ((Shape) square).sides() == 4;
    }

    // case overriderMayRun: error assertion
    static void unknown(Shape shape) {
        //@ assert shape.sides() == 0;
    }
}

class Measures {
    // case parameterFalls: ok
    //@ requires 0 <= n <= a.length;
    //@ ensures \result == (n == 0 ? 0 : zeros(a, n - 1) + (a[n - 1] == 0 ? 1 : 0)) && 0 <= \result <= n;
    static /*@ pure @*/ int zeros(int[] a, int n) { return n == 0 ? 0 : zeros(a, n - 1) + (a[n - 1] == 0 ? 1 : 0); }

    // case parameterRises: ok
    //@ requires 0 <= i && i <= a.length;
    //@ ensures \result == (i < a.length && (a[i] == 0 || hasZero(a, i + 1)));
    static /*@ pure @*/ boolean hasZero(int[] a, int i) { return i < a.length && (a[i] == 0 || hasZero(a, i + 1)); }

    // case parameterFallsForEver: error termination
    //@ ensures \result == !falls(n - 1);
    //@ model static boolean falls(\bigint n);
}

// case sequenceMethods: ok
class Sequences {
    static void methods() {
        //@ ghost \seq s = \seq(1, 2);
        //@ assert s.append(3).size() == 3 && s.prepend(0).get(1) == 1 && s.tail().head() == 2 && !s.isEmpty();
    }

    // case sequenceMethodsDiffer: error assertion
    static void order() {
        //@ assert \seq(1).append(2) == \seq(1).prepend(2);
    }
}

final class Pair {
    final int first;

    //@ requires first >= 0;
    //@ ensures this.first == first;
    /*@ pure @*/ Pair(int first) { this.first = first; }

    // case specMakesAnObject: ok
    //@ requires n >= 0;
    //@ ensures \result == new Pair(n).first;
    static int same(int n) { return n; }

    // case specBreaksAConstructor: error undefined
    //@ ensures \result == new Pair(n).first;
    static int any(int n) { return n; }

    // case madeObjectIsNoOther: error postcondition
    //@ ensures \result == new Pair(1);
    static Pair made() { return new Pair(1); }

    // case snapshotOfAnArray: ok
    //@ requires a.length > 1;
    //@ old int[] before = a.clone();
    //@ ensures a[0] == before[1] && before.length == a.length && before[0] == \old(a[0]);
    static void shift(int[] a) { a[0] = a[1]; }

    // case snapshotStaysBehind: error postcondition
    //@ requires a.length > 1;
    //@ old int[] before = a.clone();
    //@ ensures a[0] == before[0];
    static void shifted(int[] a) { a[0] = a[1]; }
}

class Arithmetic {
    /*@ requires 0 <= n <= 20;
      @ ensures \result == (n == 0 ? 1 : n * factorial(n - 1));
      @ model static \bigint factorial(int n);
      @*/

    // case smallRangeIsTriedOut: ok
    //@ requires 0 <= n <= 20;
    //@ ensures factorial(n) <= Long.MAX_VALUE;
    static void fitsALong(int n) {}

    // case smallRangeHasAnException: error postcondition
    //@ requires 0 <= n <= 13;
    //@ ensures factorial(n) <= Integer.MAX_VALUE;
    static void fitsAnInt(int n) {}

    // case remaindersTriggerAQuantifier: ok
    //@ requires 0 < a < 1000 && 0 < b;
    //@ ensures \forall int d; 0 < d <= a && a % d == 0 && b % d == 0; d <= \result;
    static int greatestCommonDivisor(int a, int b) {
        int best = 1;
        //@ loop_invariant 1 <= i <= a + 1 && best <= i;
        //@ loop_invariant \forall int d; 0 < d < i && a % d == 0 && b % d == 0; d <= best;
        for (int i = 1; i <= a; i++) {
            if (a % i == 0 && b % i == 0) best = i;
        }
        return best;
    }
}
