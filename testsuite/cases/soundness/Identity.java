// What two calls of one pure method have in common.
class Identity {
    Object kept = new Object();

    //@ ensures x > 0;
    static /*@ pure @*/ boolean check(int x) {
        if (x <= 0) throw new IllegalArgumentException();
        return true;
    }

    // case promiseOffThePathOfTheCall: error postcondition
    //@ ensures \result > 0;
    static int sometimes(int x) {
        if (x > 5) check(x);
        return x;
    }

    // case promiseAfterTheCall: ok
    //@ ensures \result > 0;
    static int always(int x) {
        check(x);
        return x;
    }

    static /*@ pure @*/ String text(int x) { return "n" + x; }
    static /*@ pure @*/ String relayed(int x) { return text(x); }
    static /*@ pure @*/ Object boxed(int x) { return x; }
    static /*@ pure @*/ Object made() { return new Object(); }
    static /*@ pure @*/ void fail() { throw new IllegalStateException(); }
    static /*@ pure nullable @*/ Object caught() {
        try { fail(); } catch (IllegalStateException e) { return e; }
        return null;
    }
    /*@ pure @*/ Object held(int x) {
        if (x < 0) throw new IllegalArgumentException("bad " + x);
        return kept;
    }
    static /*@ pure @*/ int printedLength(StringBuilder text) { return ("" + text).length(); }

    // case newStrings: error assertion
    //@ requires true;
    void strings() { assert relayed(1) == relayed(1); }

    // case newBoxes: error assertion
    //@ requires true;
    void boxes() { assert boxed(1000) == boxed(1000); }

    // case newExceptions: error assertion
    //@ requires true;
    void exceptions() { assert caught() == caught(); }

    // case newObjectsInASpec: error assertion
    void inSpec() {
        //@ assert made() == made();
    }

    // case oneOldObject: ok
    //@ requires true;
    void old() { assert held(1) == held(1); }

    // case concatenationReadsItsOperand: error assertion
    //@ requires true;
    void printed(StringBuilder text) {
        int before = printedLength(text);
        text.append('x');
        assert before == printedLength(text);
    }
}

// case base: ok
class Base {
    //@ ensures \result >= 0;
    /*@ pure @*/ int rank() { return 0; }
}

class Derived extends Base {
    /*@ pure @*/ int rank() { return 1; }

    // case superIsAnotherMethod: error assertion
    void compare() {
        //@ assert super.rank() == rank();
    }

    // case superIsItself: ok
    //@ ensures \result == super.rank() && \result >= 0;
    int inherited() { return super.rank(); }
}

// case cell: ok
class Cell {
    int value;

    /*@ pure @*/ Cell() {}

    static /*@ pure @*/ void makeOne() { new Cell().value = 0; }

    // case calleeMakesMoreObjects: error postcondition
    //@ requires \forall Cell c; c.value > 0;
    //@ ensures \forall Cell c; c.value > 0;
    static void all() { makeOne(); }

    // case noCalleeMakesAny: ok
    //@ requires \forall Cell c; c.value > 0;
    //@ ensures \forall Cell c; c.value > 0;
    static void none() { Math.abs(1); }
}

class Choices {
    int limit;
    //@ invariant limit > 3;
    //@ model int some, none;

    Choices() { limit = 4; }

    // case someValueFits: ok
    //@ represents some \such_that 0 < some && some < limit;

    // case noValueMayFit: error undefined
    //@ represents none \such_that 9 < none && none < limit;
}
