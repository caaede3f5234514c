// An invariant may read, by a roundabout way, what other code writes. Each such write is checked, or else is an error.

// case onlyAStaticField: error exposed
class Limited {
    static int limit = 1;
    //@ invariant limit > 0;

    Limited() { limit = 1; }
}

// case aStaticFieldBehindAModel: error exposed
class Modelled {
    static int limit = 1;
    //@ model int bound;
    //@ represents bound = limit;
    //@ invariant bound > 0;

    Modelled() { limit = 1; }
}

// case aStaticFieldBehindAState: error exposed
class Stated {
    static int limit = 1;
    //: define usable = + limit:pos;
    //: invariant + usable;

    Stated() { limit = 1; }
}

// case shelf: ok
class Shelf {
    int count;

    //@ ensures \result == count;
    /*@ pure @*/ int size() { return count; }

    void empty() { count = 0; }

    Cursor cursor() { return new Cursor(); }

    Mark mark() { return new Mark(); }

    // case aQueryOfTheEnclosingInstance: error exposed
    class Cursor {
        int at;
        //@ invariant at == 0 || at <= size();
    }

    // case anEnclosingFieldBehindAModel: error exposed
    class Mark {
        int at;
        //@ model int end;
        //@ represents end = count;
        //@ invariant at == 0 || at <= end;
    }

    // case aCapturedObject: error exposed
    static void watch(Shelf shelf) {
        class Watcher {
            int at;
            //@ invariant at == 0 || shelf != null && at <= shelf.count;
        }
        new Watcher();
    }
}

// case anObjectInAGhostField: error exposed
class Haunted {
    //@ ghost nullable Shelf seen;
    //@ invariant seen == null || seen.count > 0;

    //@ requires shelf.count > 0;
    void see(Shelf shelf) {
        //@ set seen = shelf;
    }
}

// case anObjectInASequence: error exposed
class Logged {
    boolean isOn;
    //@ ghost \seq log;
    //@ invariant !isOn || log.length > 0 && log[0] instanceof Shelf && ((Shelf) log[0]).count > 0;

    //@ requires !isOn;
    void note(Shelf shelf) {
        //@ set log = \seq_singleton(shelf);
    }
}

// case tank: ok
class Tank {
    int level = 1;

    //@ ensures level == 1;
    Tank() {}

    //@ ensures \result == (tank.level > 0);
    static /*@ pure helper @*/ boolean isWet(Tank tank) { return tank.level > 0; }
}

// case aSuperclassConstructorSetsWhatTheInvariantReads: ok
class WetTank extends Tank {
    //@ invariant isWet((Tank) this);
}

// case theSubclassConstructorStillAnswersForIt: error invariant
class FullTank extends Tank {
    //@ invariant level > 5;
}

class Taps {
    // case aWriteBreaksWhatAQueryReadsOfACastThis: error invariant
    static void drain(WetTank tank) { tank.level = 0; }

    // case aWriteKeepsIt: ok
    static void fill(WetTank tank) { tank.level = 9; }
}
