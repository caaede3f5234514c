// Specs that formatters wrap and reflow. The tests of formatters check this file again as each leaves it.
class LongLines {
    private /*@ spec_public nullable @*/ String nameOfTheAccountHolderAsItIsPrintedOnTheStatement;

    // case clausesShareALine: ok
    //@ requires theAmountThatIsOwed >= 0 && theAmountThatWasPaid >= 0 && theAmountThatWasPaid < 100000; requires theAmountThatWasPaid <= theAmountThatIsOwed; ensures \result == theAmountThatIsOwed - theAmountThatWasPaid; ensures \result >= 0;
    static int rest(int theAmountThatIsOwed, int theAmountThatWasPaid) {
        return theAmountThatIsOwed - theAmountThatWasPaid;
    }

    // case lastClauseOfALongLineBinds: error precondition
    static int overpaid() {
        return rest(1, 2);
    }

    // case bodyOfABareQuantifierCounts: error postcondition
    //@ ensures \forall int index; 0 <= index && index < theReadingsOfTheLastDay.length && true && true; theReadingsOfTheLastDay[index] == 0;
    static void clear(int[] theReadingsOfTheLastDay) {}

    // case remarksStayRemarks: ok
    //@ requires low <= high; // a remark that is long enough to be wrapped by each of the formatters; it ensures nothing at all
    //@ requires low >= 0
    // the upper bound
    //@     && high < 1000;
    //@ ensures \result == (high - low > 100 && high - low > 101 && high - low > 102 && high > 103 ? high - low : high - low + 0);
    static int width(int low, int high) {
        return high - low;
    }

    // case blockWithMargins: error postcondition
    /*@ public normal_behavior
      @   requires n > 0 && n < 1000; // a remark that is long enough to be wrapped by each of the formatters
      @   ensures \result == n
      @       * 2;
      @ also
      @   // a whole line
      @   requires n == 0;
      @   ensures \result == 1;
      @*/
    public static int twice(int n) {
        return n * 2;
    }

    // case typeLikeClausesShareALine: error postcondition
    //: requires theFirstOfTheTwoNumbers:pos && theSecondOfTheTwoNumbers:pos && !theFirstOfTheTwoNumbers:zero ensures !return:zero || return:zero ensures return:pos
    static int difference(int theFirstOfTheTwoNumbers, int theSecondOfTheTwoNumbers) {
        return theFirstOfTheTwoNumbers - theSecondOfTheTwoNumbers;
    }
}
