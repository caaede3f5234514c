// Values are kept from what later operands and cleanups do to the variables that they came from.
class Order {
    int field;
    static int shared;
    /*@ nullable @*/ Order link;

    //@ assignable field;
    //@ ensures field == 9 && \result == 0;
    int spoil() {
        field = 9;
        return 0;
    }

    //@ assignable shared;
    //@ ensures shared == 9 && \result == 0;
    static int spoilShared() {
        shared = 9;
        return 0;
    }

    // case leftOperandsAreKept: ok
    //@ requires field == 1 && shared == 2;
    //@ ensures \result == 3;
    int leftOperandsAreKept() {
        return (field + spoil()) + (shared + spoilShared());
    }

    // case argumentsAreKept: ok
    //@ ensures \result == a - b;
    static long difference(int a, int b) {
        return (long) a - b;
    }

    //@ requires field == 1;
    //@ ensures \result == 1;
    long argumentsAreKept() {
        return difference(field, spoil());
    }

    // case compoundLocalIsReadFirst: ok
    //@ ensures \result == 6;
    static int compoundLocalIsReadFirst() {
        int x = 1;
        x += (x = 5);
        return x;
    }

    // case chainedAssignment: ok
    //@ requires other != this;
    //@ ensures link == other && other.field == \old(other.field) && field == 4;
    void chainedAssignment(Order other) {
        link = this;
        link.field = (link = other) == null ? 3 : 4;
    }

    // case elementIsItsOwnIndex: ok
    //@ requires a.length == 2 && a[0] == 0;
    //@ ensures \result == 1 && a[0] == 1;
    static int elementIsItsOwnIndex(int[] a) {
        return a[a[0]] = 1;
    }

    // case switchAssignsAnOperand: ok
    //@ ensures \result == 1;
    static int switchAssignsAnOperand(int k) {
        int x = 1;
        return x + switch (k) {
            default -> {
                x = 50;
                yield 0;
            }
        };
    }

    // case disabledAssertionHasNoEffect: error postcondition
    //@ ensures \result == 1;
    static int disabledAssertionHasNoEffect() {
        int x = 0;
        assert (x = 1) > 0;
        return x;
    }

    // case continueInFinallyOverridesBreak: error postcondition
    //@ ensures \result == 0;
    static int continueInFinallyOverridesBreak() {
        int i = 0;
        for (; i < 3; i++) {
            try {
                break;
            } finally {
                continue;
            }
        }
        return i;
    }

    // case conditionAssignsBeforeTheBranch: ok
    //@ ensures \result == 2;
    static int conditionAssignsBeforeTheBranch(boolean b) {
        int x = 0;
        boolean both = x == 0 && (x = 2) > 0;
        return both ? x : -1;
    }

    // case parameterOfACallIsReassignedByItsResult: ok
    //@ requires n < 100;
    //@ ensures \result == n + 1;
    static int next(int n) {
        return n + 1;
    }

    //@ ensures \result == 2;
    static int parameterOfACallIsReassignedByItsResult() {
        int n = 0;
        n = next(n);
        n = next(n);
        return n;
    }

    // case unspecifiedCodeMayPassNullToTheJdk: ok
    static int unspecifiedCodeMayPassNullToTheJdk(/*@ nullable @*/ String text) {
        return "a".indexOf(text);
    }
}
