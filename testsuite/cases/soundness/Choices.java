// A model field that a `\such_that` describes changes with all that the condition reads, and with nothing else.
import java.util.*;

class Counter {
    int count;

    void bump() { count++; }
}

class Choices extends Counter {
    private final int[] cells = {0};
    private final List<String> words = new ArrayList<>();

    //@ model int first, length, inherited, bound;
    //@ represents first \such_that first == cells[0];
    //@ represents length \such_that length == words.size();
    //@ represents inherited \such_that inherited == count;
    //@ represents bound \such_that bound >= cells[0];

    // case anElementChangesIt: error postcondition
    //@ ensures first == \old(first);
    void anElementChangesIt() { cells[0]++; }

    // case itFollowsTheElement: ok
    //@ ensures first == 7 && bound >= 7;
    void itFollowsTheElement() { cells[0] = 7; }

    // case aListChangesIt: error postcondition
    //@ ensures length == \old(length);
    void aListChangesIt() { words.add("a"); }

    // case itFollowsTheList: ok
    //@ ensures length == \old(length) + 1;
    void itFollowsTheList() { words.add("a"); }

    // case theSuperclassChangesIt: error postcondition
    //@ ensures inherited == \old(inherited);
    void theSuperclassChangesIt() { bump(); }

    // case anotherArrayLeavesIt: ok
    //@ requires other != cells && other.length > 0;
    //@ ensures bound == \old(bound);
    void anotherArrayLeavesIt(int[] other) { other[0] = 1; }

    // case aSharedArrayChangesIt: error postcondition
    //@ requires other.length > 0;
    //@ ensures bound == \old(bound);
    void aSharedArrayChangesIt(int[] other) { other[0] = 1; }
}
