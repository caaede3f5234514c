// The implicit members of records, and switches over their patterns.
record Point(int x, String label) { }

record Pair(Shape first) { }

sealed interface Shape permits Dot, Line { }

record Dot() implements Shape { }

record Line() implements Shape { }

class Records {
    // case equalComponentsAreEqual: ok
    //@ ensures \result;
    static boolean equalComponentsAreEqual(int x, String label) {
        return new Point(x, label).equals(new Point(x, label));
    }

    // case unequalComponentsDiffer: ok
    //@ requires a != b;
    //@ ensures !\result;
    static boolean unequalComponentsDiffer(int a, int b) {
        return new Point(a, "p").equals(new Point(b, "p"));
    }

    // case equalRecordsAreIdentical: error postcondition
    //@ requires a.equals(b);
    //@ ensures a == b;
    static void equalRecordsAreIdentical(Point a, Point b) { }

    // case nullComponentMatchesNoCase: error null
    //@ ensures \result > 0;
    static int nullComponentMatchesNoCase(Pair pair) {
        return switch (pair) {
            case Pair(Dot dot) -> 1;
            case Pair(Line line) -> 2;
        };
    }

    // case everyShapeMatches: ok
    //@ requires pair.first() != null;
    //@ ensures \result > 0;
    static int everyShapeMatches(Pair pair) {
        return switch (pair) {
            case Pair(Dot dot) -> 1;
            case Pair(Line line) -> 2;
        };
    }
}
