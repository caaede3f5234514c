// Ways for an object to get a second name.
import java.util.*;

class Carrier extends RuntimeException {
    final int[] cargo;

    //@ ensures this.cargo == cargo;
    /*@ pure @*/ Carrier(int[] cargo) { this.cargo = cargo; }
}

class Locals {
    static /*@ pure @*/ void raise(int[] cargo) { throw new Carrier(cargo); }
    static /*@ pure @*/ int size(int[] cargo) { return cargo.length; }
    static void spoil(Carrier[] all) { for (Carrier it : all) it.cargo[0] = 7; }

    // case leavesInAnException: error postcondition
    //@ ensures \result == 0;
    static int thrown() {
        int[] mine = new int[1];
        try { raise(mine); } catch (Carrier e) { spoil(new Carrier[] {e}); }
        return mine[0];
    }

    // case isOnlyRead: ok
    //@ ensures \result == 0;
    static int read(Carrier[] others) {
        int[] mine = new int[1];
        size(mine);
        spoil(others);
        return mine[0];
    }
}

// case outerField: error exposed
class Outer {
    int limit = 1;

    class Inner {
        int used;
        //@ invariant used <= limit || used == 0;
    }

    Inner inner() { return new Inner(); }

    void lower() { limit = 0; }
}

// case staticBehindAQuery: error exposed
class Quota {
    static int most;
    int used;
    //@ invariant used == 0 || used <= most();

    //@ ensures \result == most;
    static /*@ pure helper @*/ int most() { return most; }

    static void lower() { most = 0; }
}

// case rowLetOut: error exposed
class Grid {
    private final int[][] rows = new int[1][1];
    //@ invariant rows.length == 1 && rows[0] != null && rows[0].length == 1 && rows[0][0] >= 0;

    int[] first() { return rows[0]; }

    static void spoil(Grid grid) { grid.first()[0] = -1; }
}

// case heldObjectGivesItselfAway: error exposed
class Chatty {
    static /*@ nullable @*/ Chatty latest;
    int level;

    //@ ensures level == 0;
    Chatty() { latest = this; }

    static void spoil() { if (latest != null) latest.level = -1; }
}

class Keeper {
    private final Chatty held = new Chatty();
    //@ invariant held.level >= 0;
}

class Pollution {
    // case throughARawType: error cast
    //@ requires true;
    @SuppressWarnings({"rawtypes", "unchecked"})
    static int raw() {
        List<String> names = new ArrayList<>();
        List raw = names;
        raw.add(1);
        String first = names.get(0);
        return 0;
    }
}

// case point: ok
class Point {
    int x;

    /*@ pure @*/ Point() {}

    @Override public int hashCode() { return x; }
    @Override public boolean equals(/*@ nullable @*/ Object other) { return other instanceof Point p && p.x == x; }
}

class Containers {
    // case keyChanged: error postcondition
    //@ ensures \result;
    static boolean changed(Point key) {
        Set<Point> set = new HashSet<>();
        set.add(key);
        key.x++;
        return set.contains(key);
    }

    // case keyKept: ok
    //@ ensures \result;
    static boolean kept(Point key) {
        Set<Point> set = new HashSet<>();
        set.add(key);
        return set.contains(key);
    }

    // case addedWhileWalked: error precondition
    //@ requires true;
    static void grow(ArrayList<String> names) {
        for (String name : names) names.add(name);
    }

    // case removedAndLeft: ok
    //@ requires true;
    static void dropOne(ArrayList<String> names) {
        for (String name : names) {
            if (name == null) {
                names.remove(name);
                break;
            }
        }
    }
}

class Holders {
    // case holderIsUsedInPlace: error assertion
    //@ requires true;
    static void held() {
        java.util.List<String> list = new java.util.ArrayList<>();
        list.add("a");
        java.util.List.of(list).forEach(java.util.List::clear);
        assert list.size() == 1;
    }

    // case holderHasAnother: ok
    //@ requires true;
    static void apart(java.util.List<String> other) {
        java.util.List<String> list = new java.util.ArrayList<>();
        list.add("a");
        java.util.Objects.requireNonNull(list);
        java.util.Optional.of(other).ifPresent(java.util.List::clear);
        assert list.size() == 1;
    }
}

class Roster {
    private final ArrayList<String> names = new ArrayList<>();

    List<String> view() { return Collections.unmodifiableList(names); }

    // case unmodifiableViewFollowsItsField: error assertion
    //@ requires true;
    void grow(List<String> other) {
        int before = other.size();
        names.add("a");
        assert other.size() == before;
    }
}
