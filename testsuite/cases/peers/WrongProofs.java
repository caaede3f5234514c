// Kinds of wrong program that other verifiers have been reported to accept, each beside a right twin.
class WrongProofs {
    static void stamp(int[] cells, int mark) {
        if (cells.length > 0) {
            cells[0] = mark;
        }
    }

    // case copiesDifferAfterACallWithNoFrame: error assertion
    //@ requires original.length > 0;
    static void copiesDifferAfterACallWithNoFrame(int[] original) {
        int[] left = original.clone();
        int[] right = original.clone();
        stamp(left, 1);
        stamp(right, 2);
        //@ assert left[0] == right[0];
    }

    // case theOriginalIsLeftAlone: ok
    //@ requires original.length > 0;
    //@ ensures original[0] == \old(original[0]);
    static void theOriginalIsLeftAlone(int[] original) {
        stamp(original.clone(), 1);
    }

    //@ normal_behavior
    //@   requires level >= 0;
    //@   assignable \nothing;
    //@ also exceptional_behavior
    //@   requires level < 0;
    //@   assignable \nothing;
    //@   signals_only IllegalArgumentException;
    static void validate(int level) {
        if (level < 0) {
            throw new IllegalArgumentException();
        }
    }

    // case negativeSizeBeforeACall: error bounds
    //@ requires level >= 0;
    static int[] negativeSizeBeforeACall(int level, int size) {
        int[] cells = new int[size];
        validate(level);
        return cells;
    }

    // case negativeSizeAfterACall: error bounds
    //@ requires level >= 0;
    static int[] negativeSizeAfterACall(int level, int size) {
        validate(level);
        return new int[size];
    }

    // case aBreakThatEndsAsAContinue: error postcondition|loop-invariant
    //@ ensures \result == 0;
    static int aBreakThatEndsAsAContinue() {
        int rounds = 0;
        //@ loop_invariant rounds == 0;
        while (rounds < 3) {
            try {
                try {
                    break;
                } finally {
                    throw new IllegalStateException();
                }
            } catch (IllegalStateException e) {
                rounds++;
                continue;
            }
        }
        return rounds;
    }

    // case onlyTheLastExitCounts: ok
    //@ ensures \result == 3;
    static int onlyTheLastExitCounts() {
        int rounds = 0;
        //@ loop_invariant 0 <= rounds && rounds <= 3;
        while (rounds < 3) {
            try {
                break;
            } finally {
                rounds++;
                continue;
            }
        }
        return rounds;
    }

    // case aLoopFrameThatMoves: error frame|postcondition
    //@ requires cells.length == 2 && cells[1] == 0;
    //@ ensures cells[1] == 0;
    static void aLoopFrameThatMoves(int[] cells) {
        int at = 0;
        //@ loop_invariant 0 <= at && at <= 2;
        //@ loop_modifies at, cells[at];
        while (at < 2) {
            cells[at] = 1;
            at++;
        }
    }

    // case aLongDistanceDoesNotWidenAShift: error postcondition
    //@ ensures \result == 4294967296L;
    static long aLongDistanceDoesNotWidenAShift() {
        int one = 1;
        long distance = 32;
        return one << distance;
    }

    // case distancesAreMasked: ok
    //@ ensures \result == 2 + 8589934592L + 2;
    static long distancesAreMasked() {
        int narrow = 1;
        long wide = 1;
        long distance = 33;
        return (narrow << distance) + (wide << distance) + (wide << distance + 32);
    }

    // case aMixedConditionalIsLong: ok
    //@ ensures \result == 4294967296L;
    static long aMixedConditionalIsLong(boolean either) {
        int narrow = 1;
        long wide = 1;
        return (either ? narrow : wide) << 32;
    }

    static int total;

    //@ normal_behavior
    //@   requires amount > 0;
    //@   assignable total;
    //@   ensures total == amount;
    //@ also exceptional_behavior
    //@   requires amount <= 0;
    //@   assignable \nothing;
    //@   signals_only IllegalArgumentException;
    static void record(int amount) {
        if (amount <= 0) {
            throw new IllegalArgumentException();
        }
        total = amount;
    }

    // case framesOfCasesAreNotMerged: error postcondition
    //@ requires total == 0;
    //@ ensures total == 0;
    static void framesOfCasesAreNotMerged() {
        record(5);
    }

    // case eachCaseKeepsItsFrame: ok
    //@ ensures total == (amount > 0 ? amount : \old(total));
    static void eachCaseKeepsItsFrame(int amount) {
        try {
            record(amount);
        } catch (IllegalArgumentException e) {
            return;
        }
    }

    // case aBuiltStringTakesItsBranch: ok
    //@ ensures \result;
    static boolean aBuiltStringTakesItsBranch() {
        switch (new String("go")) {
            case "go":
                return true;
            default:
                return false;
        }
    }

    // case aNullSelectorThrows: error null
    //@ ensures \result >= 0;
    static int aNullSelectorThrows(/*@ nullable @*/ String word) {
        switch (word) {
            case "go":
                return 1;
            default:
                return 0;
        }
    }
}
