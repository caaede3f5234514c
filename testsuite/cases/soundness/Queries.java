// A query's contract may be used only where it has been proved, and never to prove itself.
class Queries {
    // case falseContractOfASelfUser: error postcondition|termination
    //@ ensures \result == selfish(n) && false;
    static /*@ pure @*/ int selfish(int n) {
        return 0;
    }

    // case mutualFalsehood: error postcondition|termination
    //@ ensures \result == pong(n) + 1;
    //@ measured_by n;
    static /*@ pure @*/ int ping(int n) {
        return pong(n) + 1;
    }

    //@ ensures \result == ping(n) + 1;
    //@ measured_by n;
    static /*@ pure @*/ int pong(int n) {
        return ping(n) + 1;
    }

    // case endlessLoopInAQuery: error termination
    //@ ensures false;
    static /*@ pure @*/ boolean never() {
        while (true) { }
    }

    //@ requires never();
    static void user() { }

    // case queryThatThrows: error exception
    //@ ensures \result > 0 && \result < 0;
    static /*@ pure @*/ int refuses() {
        throw new IllegalStateException();
    }

    //@ requires refuses() == 1;
    static void otherUser() { }

    // case unsatisfiableModel: error postcondition
    //@ ensures \result > n && \result < n;
    //@ static pure model int impossible(int n);

    // case satisfiableModel: ok
    //@ requires n < 100;
    //@ ensures \result > n;
    //@ static pure model int above(int n);

    // case newObjectsDiffer: error postcondition
    static /*@ pure @*/ Object make() {
        return new Object();
    }

    //@ ensures \result;
    static boolean newObjectsDiffer() {
        return make() == make();
    }

    // case clocksDiffer: error postcondition
    static /*@ pure @*/ long now() {
        return System.nanoTime();
    }

    //@ ensures \result;
    static boolean clocksDiffer() {
        return now() == now();
    }

    // case equalCallsAgree: ok
    static /*@ pure @*/ int scramble(int n) {
        return n * 31 + 7;
    }

    //@ ensures \result;
    static boolean equalCallsAgree(int n) {
        return scramble(n) == scramble(n);
    }

    // case contractOutsideItsPrecondition: error undefined|postcondition
    //@ requires n > 0;
    //@ ensures \result > 0 && \result == n;
    static /*@ pure @*/ int positive(int n) {
        return n;
    }

    //@ ensures positive(n) > 0;
    static void contractOutsideItsPrecondition(int n) { }
}

// case invariantThroughItsOwnQuery: error postcondition
final class Circular {
    private int count;

    //@ invariant size() >= 0;

    //@ ensures \result > 5 && \result < 5;
    /*@ pure @*/ int size() {
        return count;
    }
}

// case invariantThroughAStaticQuery: error invariant
final class Span {
    int low;
    int high;

    //@ invariant width(this) >= 0;

    //@ ensures \result >= 0 && \result == span.high - span.low;
    static /*@ pure code_bigint_math @*/ int width(Span span) {
        return span.high - span.low;
    }

    void invert() {
        low = 1;
        high = 0;
    }
}

// case abstractModelThatNobodyDefines: error postcondition
interface Impossible {
    //@ ensures \result > 0 && \result < 0;
    //@ model int rank();
}

// case abstractModelThatCanBeMet: ok
interface Possible {
    //@ ensures \result > 0;
    //@ model int grade();
}

class Undefining implements Impossible, Possible {}
