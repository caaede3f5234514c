import java.util.*;

// A set finds a key again only if its equals compares the class and then fields, and hashCode uses no others.
class EqualsLaws {
    static final class Generated {
        final int id;
        final String name;
        final double weight;

        Generated(int id, String name, double weight) { this.id = id; this.name = name; this.weight = weight; }
        int getId() { return id; }

        public boolean equals(/*@ nullable @*/ Object o) {
            if (this == o) return true;
            if (o == null || getClass() != o.getClass()) return false;
            Generated that = (Generated) o;
            if (getId() != that.getId()) return false;
            return Double.compare(that.weight, weight) == 0 && Objects.equals(name, that.name);
        }

        public int hashCode() { return 31 * id + Objects.hash(name, weight); }
    }

    static final class NoHash {
        int id;

        public boolean equals(/*@ nullable @*/ Object o) { return o instanceof NoHash that && id == that.id; }
    }

    static final class EitherField {
        int a, b;

        public boolean equals(/*@ nullable @*/ Object o) { return o instanceof EitherField it && (a == it.a || b == it.b); }
        public int hashCode() { return 0; }
    }

    static final class WiderHash {
        int a, b;

        public boolean equals(/*@ nullable @*/ Object o) { return o instanceof WiderHash it && a == it.a; }
        public int hashCode() { return a + b; }
    }

    record Holder(NoHash inner) {}

    // case fieldWise: ok
    //@ requires a.equals(b);
    //@ ensures \result;
    static boolean fieldWise(Generated a, Generated b) {
        Set<Generated> set = new HashSet<>();
        set.add(a);
        return set.contains(a);
    }

    // case hashCodeIsMissing: error postcondition
    //@ requires a.equals(b);
    //@ ensures \result;
    static boolean noHash(NoHash a, NoHash b) {
        Set<NoHash> set = new HashSet<>();
        set.add(a);
        return set.contains(b);
    }

    // case notTransitive: error postcondition
    //@ ensures \result;
    static boolean either(Object a, Object b, Object c) { return !a.equals(b) || !b.equals(c) || a.equals(c); }

    // case hashCodeReadsMore: error postcondition
    //@ requires a.equals(b);
    //@ ensures \result;
    static boolean wider(WiderHash a, WiderHash b) {
        Set<WiderHash> set = new HashSet<>();
        set.add(a);
        return set.contains(b);
    }

    // case recordOfALawlessClass: error postcondition
    //@ requires a.equals(b);
    //@ ensures \result;
    static boolean held(Holder a, Holder b) {
        Set<Holder> set = new HashSet<>();
        set.add(a);
        return set.contains(b);
    }
}

class RecordKeys {
    record Cell(int row, String name) {}

    // case equalRecordIsFound: ok
    //@ ensures \result == 1;
    static int same(String name) {
        Map<Cell, Integer> map = new HashMap<>();
        map.put(new Cell(1, name), 1);
        return map.getOrDefault(new Cell(1, name), 0);
    }

    // case otherRecordIsNot: error postcondition
    //@ ensures \result == 1;
    static int other(String name) {
        Map<Cell, Integer> map = new HashMap<>();
        map.put(new Cell(1, name), 1);
        return map.getOrDefault(new Cell(2, name), 0);
    }
}
