// Invariants that the JDK, or a lambda, may break or meet while they are broken.
import java.util.*;

// case inheritedMethodsMayBreakIt: error exposed
class Filled extends ArrayList<String> {
    //@ invariant size() > 0;

    Filled() { add("a"); }

    static void spoil() {
        List<String> all = new Filled();
        all.clear();
    }
}

// case lambdaKeepsTheObject: error exposed
class Cell {
    int value = 1;

    Runnable eraser() { return () -> value = 0; }
}

// case owner: ok
class Owner {
    private final Cell cell = new Cell();
    //@ invariant cell.value > 0;

    Owner() { cell.value = 1; }

    Runnable eraser() { return cell.eraser(); }
}

class Interval {
    int low, high;
    //@ invariant low <= high;

    int width() { return high - low; }

    static Set<Interval> sorted() { return new TreeSet<>((a, b) -> a == null ? 0 : a.width()); }

    // case comparatorMeetsABrokenInvariant: error invariant
    void intoASet(TreeSet<Interval> set) {
        low = 1;
        high = 0;
        try { set.add(this); } finally { high = 1; }
    }

    // case listComparesNothing: ok
    void intoAList(ArrayList<Interval> list) {
        low = 1;
        high = 0;
        try { list.add(this); } finally { high = 1; }
    }
}
