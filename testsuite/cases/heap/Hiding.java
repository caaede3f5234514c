// Clients of a model, whose representation they do not see.
interface Tally {
    //@ instance model int total, doubled;

    //@ requires total < 100;
    //@ assignable total;
    //@ ensures total == \old(total) + 1;
    void add();

    void disturb();
}

final class Cells implements Tally {
    private final int[] cells = new int[1]; //@ maps cells[*] \into total;
    //@ invariant cells.length == 1;
    //@ represents total = cells[0];
    //@ represents doubled = cells[0] + cells[0];

    public void add() { cells[0]++; }

    public void disturb() { cells[0] = 0; }
}

class Clients {
    // case contractIsEnough: ok
    //@ requires a != b && a.total == 1 && b.total == 5;
    //@ ensures a.total == 2 && b.total == 5;
    static void one(Tally a, Tally b) { a.add(); }

    // case sharedMemberChangesBoth: error postcondition
    //@ requires a.total == 1;
    //@ ensures a.doubled == \old(a.doubled);
    static void other(Tally a) { a.add(); }

    // case unwrittenFrameChangesTheModel: error postcondition
    //@ ensures a.total == \old(a.total);
    static void disturbed(Tally a) { a.disturb(); }

    // case classRevealsItsRepresentation: ok
    //@ requires a.total == 1;
    //@ ensures a.doubled == 4;
    static void known(Cells a) { a.add(); }
}
