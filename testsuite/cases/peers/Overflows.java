// flags: --arith=safe
// Short forms of arithmetic raise the same obligations as the long ones, and so does a record's method.
class Overflows {
    // case spelledOut: error overflow
    //@ requires n >= 0;
    static int spelledOut(int n) {
        return n + 1;
    }

    // case postIncrement: error overflow
    //@ requires n >= 0;
    static void postIncrement(int n) {
        n++;
    }

    // case preDecrement: error overflow
    //@ requires n <= 0;
    static int preDecrement(int n) {
        return --n;
    }

    // case compoundOnACell: error overflow
    //@ requires cells.length > 0;
    static void compoundOnACell(int[] cells) {
        cells[0] += 1;
    }

    // case incrementWithRoom: ok
    //@ requires n < Integer.MAX_VALUE;
    //@ ensures \result == n + 1;
    static int incrementWithRoom(int n) {
        return ++n;
    }

    record Span(int start, int length) {
        // case accessorsInAPostcondition: error overflow
        //@ ensures \result == start() + length();
        int end() {
            return start + length;
        }

        // case accessorsInAProvedPostcondition: ok
        //@ ensures \result == start() + length();
        long wideEnd() {
            return (long) start + length;
        }
    }
}
