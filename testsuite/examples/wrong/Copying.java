// Copying a list into a region of its own: the ListCopy study of Banerjee, Barnett and Naumann.
final class Bead {
    int colour;
    /*@ nullable @*/ Bead next;

    //@ ensures this.colour == colour && next == null;
    /*@ pure @*/ Bead(int colour) {
        this.colour = colour;
    }
}

final class Copying {
    //@ static ghost \locset made;

    /*@ ensures \result <==> (\forall Bead b; \subset(b.*, region) && b.next != null; \subset(b.next.*, region));
      @ static model boolean isClosed(\locset region);
      @*/

    // No old object is written, and all that the copy leads to is new.
    //@ assignable \singleton(made);
    //@ ensures \fresh(made) && \subset(\result.*, made) && isClosed(made);
    //@ ensures \result.colour == original.colour;
    static Bead copy(Bead original) {
        Bead start = new Bead(original.colour);
        Bead end = start;
        //@ set made = \all_fields(start);
        //@ loop_invariant \fresh(made) && isClosed(made) && end != null; // error: loop-invariant
        //@ loop_invariant \subset(start.*, made) && \subset(end.*, made);
        for (Bead source = original.next; source != null; source = source.next) {
            end.next = source;
            end = end.next;
            //@ set made = \set_union(made, \all_fields(end));
        }
        return start;
    }

    //@ requires \subset(start.*, made) && isClosed(made) && \disjoint(made, \singleton(made));
    //@ assignable made;
    static void bleach(Bead start) {
        //@ loop_invariant at == null || \subset(at.*, made);
        for (Bead at = start; at != null; at = at.next) at.colour = 0;
    }

    //@ ensures original.colour == \old(original.colour);
    static void bleachACopy(Bead original) {
        bleach(copy(original));
    }
}
