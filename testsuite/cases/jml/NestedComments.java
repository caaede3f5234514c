// A spec comment inside another is read.
class NestedComments {
    // case trueAssertionInAModelMethod: ok
    /*@ requires x > 0;
      @ static model int positive(int x) {
      @     //@ assert x > 0;
      @     // assert x < 0;
      @     return x;
      @ }
      @*/

    // case falseAssertionInAModelMethod: error assertion
    /*@ static model int any(int x) {
            //@ assert x > 0;
            return x;
        }
      @*/

    // case trueLoopInvariantInAModelMethod: ok
    //@ requires n >= 0;
    //@ static model void count(int n) {
    //@     /*@ loop_invariant i <= n; decreases n - i; @*/
    //@     for (int i = 0; i < n; i++) {}
    //@ }

    // case falseLoopInvariantInAModelMethod: error loop-invariant
    //@ requires n >= 0;
    //@ static model void miscount(int n) {
    //@     /*@ loop_invariant i < n; decreases n - i; @*/
    //@     for (int i = 0; i < n; i++) {}
    //@ }

    // case falseClauseInAContract: error postcondition
    /*@ requires x > 0;
        //@ ensures \result < 0;
      @*/
    static int same(int x) { return x; }

    // case clauseThatIsCommentedOut: ok
    /*@ requires x > 0;
        // ensures \result < 0;
      @*/
    static int kept(int x) { return x; }
}
