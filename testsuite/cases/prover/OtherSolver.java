// flags: --solver=z3
// Another solver proves and refutes what the built-in procedures leave to it, such as the rounding of floats.
// case halving: ok
class Halving {
    //@ requires x == 3 || x == 5;
    //@ ensures \result == 1.5f || \result == 2.5f;
    static float half(float x) { return x / 2; }
}
// case roundTrip: error postcondition
class RoundTrip {
    //@ requires 0 <= x && x <= 1000;
    //@ ensures \result == x;
    static float same(float x) { return x + 1 - 1; }
}
