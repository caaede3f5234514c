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
