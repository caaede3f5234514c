// A state that is defined over a linked structure, and what separation says of two such structures.
final class Cell {
    int value;
    Cell next;

    define positive = + value:pos && (next:null || next:positive);

    // case stateIsBuiltUp: ok
    Cell(int value, Cell next) requires value:pos + next:null || next:positive ensures + positive {
        this.value = value;
        this.next = next;
    }

    // case stateIsUnfolded: ok
    pure int second() requires + positive ensures return:pos {
        return next == null ? value : next.value;
    }

    // case writeFurtherDownBreaksTheState: error postcondition
    void spoilSecond() requires + positive ensures + positive {
        if (next != null) {
            next.value = 0;
        }
    }

    // case separateListIsKept: ok
    static void clear(Cell spoiled, Cell kept) requires + spoiled:positive * kept:positive ensures + kept:positive {
        spoiled.value = 0;
    }

    // case listsMayShareATail: error postcondition
    static void clearAny(Cell spoiled, Cell kept) requires + spoiled:positive && kept:positive ensures + kept:positive {
        if (spoiled != kept) {
            spoiled.value = 0;
        }
    }
}

// case stateDefinedByItsNegation: error spec
final class Liar {
    Liar other;

    define lying = + !other:lying;
}
