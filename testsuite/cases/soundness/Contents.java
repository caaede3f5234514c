// What is inferred of a field from its assignments holds only where no code can see it earlier or give it more.
import java.util.ArrayList;
import java.util.List;

class Cycle {
    static final int EARLY = Reader.size();
    static final int[] TABLE = {1, 2};
}

class Reader {
    // case staticFieldIsSeenBeforeItIsSet: error null
    static int size() ensures !return:neg {
        return Cycle.TABLE.length;
    }
}

abstract class Eager {
    Eager() {
        show();
    }

    void show() { }
}

class Lazy extends Eager {
    private final int[] cells = new int[2];

    // case fieldIsSeenFromASuperclassConstructor: error null
    @Override
    void show() ensures true {
        cells[0] = 1;
    }
}

class Holder {
    private final int[] fixed = new int[2];
    private int[] resized = new int[2];
    private List<String> names = new ArrayList<>();
    private int[] shared = new int[2];
    private int[] twin = new int[2];

    void change(List<String> other) {
        resized = new int[1];
        names = other;
        twin = shared;
    }

    // case lengthIsFixed: ok
    int lengthIsFixed() ensures return:pos {
        fixed[1] = 5;
        return fixed[1];
    }

    // case lengthMayChange: error bounds
    int lengthMayChange() ensures true {
        return resized[1];
    }

    // case fieldMayBeGivenNull: error null
    int fieldMayBeGivenNull() ensures true {
        return names.size();
    }

    // case fieldsMayShareAnArray: error postcondition|null|bounds
    int fieldsMayShareAnArray() requires + !twin:null ensures return:pos {
        shared[0] = 5;
        twin[0] = 0;
        return shared[0];
    }
}

final class Lid implements AutoCloseable {
    define open;

    @Override
    public void close() {
        assume + !open;
    }

    // case objectIsHandedToALibrary: error postcondition
    static void hand(Lid lid, java.util.Timer timer, List<Object> all)
        requires !timer:null && !all:null + lid:open
        ensures + lid:open
    {
        all.add(lid);
        timer.purge();
    }
}
