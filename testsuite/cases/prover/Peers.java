// Objects whose invariants read each other's fields keep those invariants together.
// case repairWalksUp: ok
final class Chain {
    private /*@ nullable @*/ Chain up, down;
    private int value, total;
    //@ invariant (up == null || up.down == this) && (down == null || down.up == this);
    //@ invariant total == \java_math(value + (down == null ? 0 : down.total));

    void set(int v) {
        value = v;
        //@ loop_invariant \forall Chain c; c != p; c.total == \java_math(c.value + (c.down == null ? 0 : c.down.total));
        for (Chain p = this; p != null; p = p.up) p.total = p.value + (p.down == null ? 0 : p.down.total);
    }
}

// case parentNotRepaired: error invariant
final class Stale {
    private /*@ nullable @*/ Stale up, down;
    private int value, total;
    //@ invariant (up == null || up.down == this) && (down == null || down.up == this);
    //@ invariant total == \java_math(value + (down == null ? 0 : down.total));

    //@ requires down != this;
    void set(int v) { value = v; total = v + (down == null ? 0 : down.total); }
}

// case pairIsLinkedBothWays: ok
final class Dancer {
    private /*@ nullable @*/ Dancer partner;
    //@ invariant partner == null || partner.partner == this;

    //@ requires partner == null && other.partner == null;
    void join(Dancer other) { partner = other; other.partner = this; }
}

// case oldPartnerIsLeftBehind: error invariant
final class Fickle {
    private /*@ nullable @*/ Fickle partner;
    //@ invariant partner == null || partner.partner == this;

    //@ requires other.partner == null;
    void join(Fickle other) { partner = other; other.partner = this; }
}

// case peerIsUsedHalfWay: error invariant
// While one peer is being written, no method of another may rely on the invariants.
final class Hasty {
    private /*@ nullable @*/ Hasty partner;
    //@ invariant partner == null || partner.partner == this;

    //@ ensures partner == null || partner.partner == this;
    void check() { }

    //@ requires partner != null && partner != this;
    void part() { Hasty other = partner; partner = null; other.check(); other.partner = null; }
}
