// A call in code with no spec is first proved from its slice, which holds no fact that a later statement may end.
class Slices {
    static int shared;
    int own;

    //: requires n:pos
    static void take(int n) {}

    //: requires !it:null
    static void use(Object it) {}

    static void reset() { shared = 0; }

    // case testedLocal: ok
    void tested(int n, Runnable other) { if (n <= 0) return; other.run(); take(n); }

    // case assignedInABranch: error precondition
    void assigned(int n, boolean b) { if (n <= 0) return; if (b) n = 0; take(n); }

    // case assignedInTheArmThatGoesOn: error precondition
    void arm(int n) { if (n <= 0) { return; } else { n--; } take(n); }

    // case armLeavesOnlyItsBlock: error precondition
    void block(int n) { inner: { if (n <= 0) break inner; } take(n); }

    // case assignedLaterInTheLoop: error precondition
    void loop(int n, int rounds) { if (n <= 0) return; while (rounds-- > 0) { take(n); n--; } }

    // case loopCondition: ok
    void counted(int n) { while (n > 0) { take(n); n--; } }

    // case assignedBeforeAThrow: error precondition
    void handler(int n, Runnable other) { if (n > 0) try { n = 0; other.run(); n = 1; } catch (RuntimeException e) { take(n); } }

    // case assignedBeforeAFinally: error precondition
    void cleanup(int n) { if (n > 0) try { n = 0; return; } finally { take(n); } }

    // case fallsThrough: error precondition
    void cases(int n, int k) { if (n > 0) switch (k) { case 0: n = 0; default: take(n); } }

    // case copyOfAnOlderValue: error precondition
    void copy(int n) { int before = n; n = own; if (n > 0) take(before); }

    // case testedField: ok
    void field() { if (shared > 0) take(shared); }

    // case fieldAfterACall: error precondition
    void called() { if (shared > 0) { reset(); take(shared); } }

    // case fieldAfterAWrite: error precondition
    void written(Slices other) { if (own > 0) { other.own = 0; take(own); } }

    // case fieldInALambda: error precondition
    Runnable later() { if (shared <= 0) return null; return () -> take(shared); }

    // case capturedLocal: ok
    Runnable captured(int n) { if (n <= 0) return null; return () -> take(n); }

    // case newObject: ok
    void made() { Object it = new Object(); reset(); use(it); }

    // case onlyTheWholeMethodShowsIt: ok
    void whole() { reset(); take(shared + 1); }

    private void pass(int n) { take(n); }

    // case privateCalleeIsGivenEnough: ok
    void enough() { pass(1); }
}

// case finalFieldBeforeItIsSet: error precondition
class Early {
    final Object tag;

    Early() { Slices.use(((Early) this).tag); tag = new Object(); }
}
