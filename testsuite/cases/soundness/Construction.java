// What a constructor does besides its own code, and what is left of it after a throw.
class Counted {
    static /*@ nullable @*/ Counted latest;
    int size;

    //@ invariant size > 0;

    // case storedAndThenThrows: error invariant
    Counted(boolean fails) {
        latest = this;
        if (fails) throw new IllegalStateException();
        size = 1;
    }

    // case throwsBeforeItIsStored: ok
    Counted(int size) {
        if (size <= 0) throw new IllegalArgumentException();
        this.size = size;
        latest = this;
    }
}

class Noisy extends RuntimeException {
    static int made;

    @Override
    public Throwable fillInStackTrace() {
        made++;
        return this;
    }

    // case exceptionRunsItsHook: error postcondition
    //@ ensures made == \old(made);
    static void make() {
        new Noisy();
    }
}

// case otherExceptionsDoNot: ok
class Quiet {
    //@ ensures Noisy.made == \old(Noisy.made);
    static void make() {
        new RuntimeException();
    }
}

interface Positive {
    //@ ensures \result > 0;
    int value();
}

// case accessorBreaksAnInheritedContract: error postcondition
record Anything(int value) implements Positive {}

// case accessorKeepsItByAnInvariant: ok
record Natural(int value) implements Positive {
    //@ invariant value > 0;

    Natural {
        if (value <= 0) throw new IllegalArgumentException();
    }
}
