// Math.sqrt is known well enough for a whole root.
class WholeRoot {
    // case floorRoot: ok
    //@ requires 0 <= n <= 100; ensures \result * \result <= n;
    static int floorRoot(int n) { return (int) Math.sqrt(n); }
}
