// Small forms that other tools' users write.
class Corners {
    // case toStringIsDefined: ok
    //@ ensures any.toStringDefined;
    static void printable(Object any) {}

    // case toStringIsNeverUndefined: error postcondition
    //@ ensures !any.toStringDefined;
    static void unprintable(Object any) {}

    // case notANumberIsIdenticalToItself: ok
    //@ ensures Double.identical(\result, x);
    static double same(double x) { return x; }

    // case zeroesAreNotIdentical: error postcondition
    //@ ensures Double.identical(\result, 0.0);
    static double negativeZero() { return -0.0; }

    // case gcdDividesBoth: ok
    //@ requires a > 0;
    //@ ensures Math.gcd((\bigint) a, b) > 0 && a % Math.gcd((\bigint) a, b) == 0;
    static void divides(int a, int b) {}

    // case gcdOfZeroes: error postcondition
    //@ requires a >= 0;
    //@ ensures Math.gcd((\bigint) a, b) > 0;
    static void positive(int a, int b) {}

    // case sumOfZeroes: ok
    //@ ensures (\sum int i; i > n; 0) == 0 && (\num_of int i; i > n; false) == 0 && (\sum int i; false; i) == 0;
    static void nothing(int n) {}

    // case sumOfZeroesIsNoMore: error postcondition
    //@ ensures (\sum int i; i > n; 0) > 0;
    static void something(int n) {}

    // case sumOfOnes: error postcondition
    //@ ensures (\sum int i; 0 <= i && i < n; 1) == 0;
    static void ones(int n) {}

    // case productOfZeroesMayBeEmpty: error postcondition
    //@ ensures (\product int i; 0 <= i && i < n; 0) == 0;
    static void product(int n) {}
}

// case interfaces: ok
interface Named {
    void run();

    //@ ensures \result.length() == 1;
    /*@ pure @*/ String toString();
}

interface Unnamed {
    void run();

    String toString();
}

class Lambdas {
    // case lambdaHasTheMethodsOfObject: error unsupported
    //@ ensures \result.toString().length() == 1;
    static Named named() { return () -> {}; }

    // case lambdaPromisesNothingOfThem: ok
    //@ ensures \result != null;
    static Unnamed unnamed() { return () -> {}; }
}
