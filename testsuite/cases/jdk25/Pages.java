class Pages {
    // case pages: ok
    // ceilDiv rounds up.
    //@ requires n > 0;
    //@ ensures \result > 0;
    static int pages(int n) {
        return Math.ceilDiv(n, 10);
    }

    // case pagesRoundedDown: error postcondition
    //@ requires n > 0;
    //@ ensures \result > 0;
    static int pagesRoundedDown(int n) {
        return Math.floorDiv(n, 10);
    }
}
