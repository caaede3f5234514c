// Bit operations on variables have their exact meaning, also beside arithmetic.
class BitTricks {
    // case maskedIndex: ok
    //@ requires table.length > 0;
    static int bucket(int[] table, int hash) { return table[(hash ^ hash >>> 16) & table.length - 1]; }

    // case maskIsOneTooLarge: error bounds
    //@ requires table.length > 0;
    static int wideBucket(int[] table, int hash) { return table[(hash ^ hash >>> 16) & table.length]; }

    // case averageWithoutOverflow: ok
    //@ requires a >= 0 && b >= 0;
    //@ ensures \result == (a + b) / 2;
    static int average(int a, int b) { return (a & b) + ((a ^ b) >> 1); }

    // case averageRoundsDown: error postcondition
    //@ ensures \result == (a + b) / 2;
    static int signedAverage(int a, int b) { return (a & b) + ((a ^ b) >> 1); }

    // case nextPowerOfTwo: ok
    //@ requires 0 < n <= 1 << 30;
    //@ ensures n <= \result < 2 * n && (\result & \result - 1) == 0;
    static int capacity(int n) { n--; n |= n >>> 1; n |= n >>> 2; n |= n >>> 4; n |= n >>> 8; n |= n >>> 16; return n + 1; }

    // case oneStepIsMissing: error postcondition
    //@ requires 0 < n <= 1 << 30;
    //@ ensures (\result & \result - 1) == 0;
    static int shortCapacity(int n) { n--; n |= n >>> 1; n |= n >>> 2; n |= n >>> 4; n |= n >>> 8; return n + 1; }

    // case rotationsCancel: ok
    //@ ensures \result == x;
    static int there(int x, int d) { int y = x << d | x >>> -d; return y >>> d | y << -d; }

    // case signedShiftSmears: error postcondition
    //@ ensures \result == x;
    static int smeared(int x, int d) { int y = x << d | x >> -d; return y >>> d | y << -d; }

    // case clearingTheLowestBitEnds: ok
    //@ requires x >= 0;
    static int ones(int x) {
        int count = 0;
        //@ loop_invariant x >= 0;
        //@ decreases x;
        while (x != 0) { x &= x - 1; count++; }
        return count;
    }

    // case equalKeysReadOneEntry: ok
    //@ requires 0 <= x < 16 && 0 <= y < 16 && table.length == 16;
    //@ ensures \result;
    static boolean same(int[] table, int x, int y) { return table[(x | y) - (x & y)] == table[x ^ y]; }

    // case otherKeysDoNot: error postcondition
    //@ requires 0 <= x < 16 && 0 <= y < 16 && table.length == 16;
    //@ ensures \result;
    static boolean other(int[] table, int x, int y) { return table[x | y] == table[x ^ y]; }
}
