class Reachability {
    { throw new Error(); } // error: an initializer must be able to complete normally

    int missing(boolean a) {
        if (a) return 1;
    } // error: missing return statement

    int endless() { while (true) {} }

    int broken() {
        outer: for (;;) { for (;;) break outer; }
    } // error: missing return statement

    void dead(boolean a) {
        while (false) a = true; // error: unreachable statement
        if (false) a = true;
        do { continue; } while (a);
        return;
        a = false; // error: unreachable statement
        a = true;
    }

    int finished() {
        for (;;) try { break; } finally { throw new Error(); }
    }

    int switched(int n) {
        switch (n) { case 1: n++; default: return n; }
    }

    int yields(int n) {
        return switch (n) {
            case 1 -> { n++; } // error: this case can complete without yielding a value
            default -> 0;
        };
    }
}
