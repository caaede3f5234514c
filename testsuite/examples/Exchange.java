// Two stacks that trade representations: the `switch` study of Banerjee, Barnett and Naumann.
// `Exchange` uses them through states alone, and never sees a region or an invariant.
final class Pile {
    private int[] slots = new int[8];
    private int height;

    //@ ghost \locset footprint;
    //@ private invariant 0 <= height <= slots.length && slots.length == 8;
    //@ private invariant footprint == \set_union(this.*, slots[*]);

    //: define loaded = height:pos;

    //: ensures + !loaded
    //@ ensures size() == 0 && \fresh(footprint);
    /*@ pure @*/ Pile() {
        //@ set footprint = \set_union(this.*, slots[*]);
    }

    //@ accessible footprint;
    //@ ensures \result == height;
    /*@ pure @*/ int size() {
        return height;
    }

    //: requires + !loaded ensures + loaded
    //@ assignable footprint;
    //@ ensures size() == 1 && footprint == \old(footprint);
    void start(int value) {
        slots[height++] = value;
    }

    //: requires + loaded
    //@ assignable footprint;
    //@ ensures size() == \old(size()) - 1 && footprint == \old(footprint);
    int pop() {
        return slots[--height];
    }

    //@ requires \disjoint(footprint, other.footprint);
    //@ assignable footprint, other.footprint;
    //@ ensures size() == \old(other.size()) && other.size() == \old(size());
    //@ ensures \disjoint(footprint, other.footprint);
    //@ ensures \set_union(footprint, other.footprint) == \old(\set_union(footprint, other.footprint));
    void trade(Pile other) {
        int[] mine = slots;
        int myHeight = height;
        slots = other.slots;
        height = other.height;
        other.slots = mine;
        other.height = myHeight;
        //@ set footprint = \set_union(this.*, slots[*]);
        //@ set other.footprint = \set_union(other.*, other.slots[*]);
    }
}

final class Exchange {
    //: requires true
    static int handOver() {
        Pile giver = new Pile();
        Pile taker = new Pile();
        giver.start(4);
        giver.trade(taker);
        //: sassert + !giver:loaded * taker:loaded;
        giver.start(5);
        return taker.pop();
    }
}
