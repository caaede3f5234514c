// Ghost fields and abstract states that change under a lock are shared like any field.
// case ghostFieldInTwoRegions: error assertion
class Tally {
    //@ ghost int count;
    synchronized void add() { /*@ set count = count + 1; @*/ }

    //@ requires true;
    void clear() {
        synchronized (this) { /*@ set count = 0; @*/ }
        synchronized (this) { /*@ assert count == 0; @*/ }
    }
}

// case ghostFieldInOneRegion: ok
class Mirror {
    int count;
    //@ ghost int seen;
    //@ invariant seen == count;
    synchronized void add() { count++; /*@ set seen = count; @*/ }
    synchronized void clear() { count = 0; /*@ set seen = 0; assert seen == 0; @*/ }
}

// case stateBetweenTwoCalls: error precondition
class Line {
    //: define open;
    //: ensures + open
    synchronized void open() { /*: assume + open; */ }
    //: ensures + !open
    synchronized void close() { /*: assume + !open; */ }
    //: requires + open ensures + open
    synchronized void send() { }

    static void greet(Line line) { line.open(); line.send(); }
}

// case stateWhileTheLockIsHeld: ok
class Caller {
    static void greet(Line line) { synchronized (line) { line.open(); line.send(); } }
    static void own() { Line line = new Line(); line.open(); line.send(); line.close(); }
}
