// Arithmetic in a spec is unbounded, so nothing may take its values to fit their types.
class Ranges {
    // case castToLongNarrows: error postcondition
    //@ ensures (long) (a + 1) == a + 1;
    static void next(long a) {}

    // case castToLongKeepsWhatFits: ok
    //@ ensures (long) (a + 1) == a + 1;
    static void next(int a) {}

    // case boxOfAHugeValue: error postcondition
    //@ ensures (int) (Integer) (a + 1) == 0 || a < Integer.MAX_VALUE;
    static void boxed(int a) {}

    // case boxOfAHugeVariable: error postcondition
    //@ ensures (\let int b = a + 1; (int) (Integer) b == 0) || a < Integer.MAX_VALUE;
    static void named(int a) {}

    // case boxOfAValueThatFits: ok
    //@ ensures a < Integer.MAX_VALUE ==> (int) (Integer) (a + 1) > a && (int) (Integer) a == a;
    static void fitting(int a) {}

    // case arrayOfAHugeValue: error postcondition
    //@ ensures (new int[] {a + 1})[0] == 0 || a < Integer.MAX_VALUE;
    static void listed(int a) {}

    // case arrayOfAValueThatFits: ok
    //@ ensures (new int[] {a})[0] == a;
    static void listedAlone(int a) {}

    // case textOfAHugeValue: error postcondition
    //@ ensures ("" + (a + a + a + a + a + a + a + a + a + a + a + a)).length() <= 20;
    static void printed(long a) {}

    // case textOfALong: ok
    //@ ensures ("" + a).length() <= 20;
    static void printedAlone(long a) {}

    // case sumOverBytes: error postcondition
    //@ ensures (\sum byte i; 126 <= i && i < 130; 1) == 4;
    static void bytes() {}

    // case sumOverBytesThatExist: ok
    //@ ensures (\sum byte i; 124 <= i && i < 128; 1) == 4;
    static void realBytes() {}

    // case sumOfZeroesIsStillChecked: error undefined
    //@ ensures (\sum int i; 0 <= i && i < a[5]; 0) == 0;
    static void zeroes(int[] a) {}

    // case growing: ok
    //@ requires n >= 0;
    //@ ensures \result == (n == 0 ? 1 : grown(n - 1) * 65536);
    //@ static model int grown(int n);

    // case recursiveDefinitionLeavesItsType: error postcondition
    //@ ensures grown(0) == 1 && grown(1) == 65536 && grown(2) == 0;
    static void huge() {}

    // case recursiveDefinitionHolds: ok
    //@ ensures grown(0) == 1 && grown(1) == 65536;
    static void small() {}
}

// case described: ok
interface Described {
    //@ instance model Object label;
    //@ instance model int total;
}

// case representationMayBeNull: error null
class Unlabelled implements Described {
    private /*@ nullable @*/ Object text;
    //@ represents label = text;
}

// case unbounded: ok
class Unbounded implements Described {
    private int left, right;
    //@ represents total = left + right;
}

class Totals {
    // case modelFieldMayBeHuge: error postcondition
    //@ ensures any.total <= Integer.MAX_VALUE;
    static void any(Described any) {}

    // case representationThatFits: ok
    //@ ensures some.total <= Integer.MAX_VALUE;
    static void some(Fitting some) {}
}

// case representationsFit: ok
final class Fitting implements Described {
    private Object text = "";
    private short left, right;
    //@ represents label = text;
    //@ represents total = left + right;
}
