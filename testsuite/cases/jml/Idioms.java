// Forms that programs written for other JML tools use.
import java.util.List;

class Idioms {
    int count;

    // case elseCaseCoversTheRest: ok
    //@ requires n > 0;
    //@ ensures \result == 1;
    //@ also requires \else;
    //@ ensures \result == 0 && n <= 0;
    static int sign(int n) {
        return n > 0 ? 1 : 0;
    }

    // case elseCaseIsProved: error postcondition
    //@ requires n > 0;
    //@ ensures \result == 1;
    //@ also requires \else;
    //@ ensures \result == 0;
    static int wrongSign(int n) {
        return 1;
    }

    // case rangeOfRanges: ok
    //@ requires grid.length > 1 && grid[1] != null && grid[1].length > 0;
    //@ assignable grid[1 ..][*];
    static void mark(int[][] grid) {
        grid[1][0] = 1;
    }

    // case rowOutsideTheRange: error frame
    //@ requires grid.length > 1 && grid[0] != null && grid[0].length > 0;
    //@ assignable grid[1 ..][*];
    static void markFirst(int[][] grid) {
        grid[0][0] = 1;
    }

    // case fieldOfEachElement: ok
    //@ requires all.length > 0 && all[0] != null;
    //@ assignable all[*].count;
    static void reset(Idioms[] all) {
        all[0].count = 0;
    }

    // case lemmaPreconditionIsProved: error precondition
    static void usesLemma(int n) {
        //@ use positiveSquare(n);
    }

    // case lemmaHolds: ok
    //@ requires n > 0;
    //@ ensures n * n > 0;
    //@ pure
    static void positiveSquare(int n) {}

    // case libraryNames: ok
    //@ requires list.values.length < 10;
    //@ assignable list.values, System.out.outputText;
    //@ ensures list.values.length == \old(list.values.length) + 1 && Math.max(list.values.length, 0) > 0;
    static void append(List<String> list) {
        list.add("one");
        System.out.println("added");
    }

    // case statementMeetsItsContract: ok
    static void doubled(short n) {
        int sum = n;
        //@ refining normal_behavior
        //@   assignable sum;
        //@   ensures sum == 2 * n;
        sum += n;
    }

    // case statementBreaksItsContract: error assertion
    static void notDoubled(short n) {
        int sum = n;
        //@ ensures sum == 2 * n;
        sum++;
    }

    // case statementWritesOutsideItsFrame: error frame
    static void writesOther(int n, int other) {
        //@ assignable n;
        other = n;
    }

    // case frameOfACallIsNotSkipped: error unsupported
    static void callsInside(Idioms[] all) {
        //@ assignable \nothing;
        System.out.println(all.length);
    }

    // case modelProgramIsNotSkipped: error unsupported
    //@ normal_behavior
    //@ { return count; }
    int peek() {
        return count;
    }
}

// case invariantOverAModelField: ok
class Debt {
    private int balance; //@ in owed;
    //@ model int owed;
    //@ represents owed = -balance;
    //@ invariant owed >= 0;

    //@ ensures \result <= 0 && other.owed >= 0;
    int balance(Debt other) {
        return balance;
    }
}

class Base {
    private final int id;

    Base(int id) {
        this.id = id;
    }
}

// case superCallLeavesTheModelInvariantAlone: ok
class Gauge extends Base {
    private int raw; //@ in level;
    //@ model int level;
    //@ represents level = raw;
    //@ invariant level > 0;

    Gauge() {
        super(1);
        raw = 1;
    }

    //@ assignable raw;
    //@ signals (Exception e) false;
    private /*@ helper @*/ void clear() {
        raw = 0;
    }

    void restart() {
        clear();
        raw = 1;
    }
}
