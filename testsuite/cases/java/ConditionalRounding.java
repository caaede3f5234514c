// javac converts each result of a conditional or switch straight to the type in which it is used, unless parentheses
// or a known condition make it take the type of all results first. 16777217 is the first int that no float holds.
class ConditionalRounding {
    // case bare_conditional_keeps_the_int: ok
    //@ requires c;
    //@ ensures \result == 16777217.0;
    static double bare(boolean c, float f) {
        double d = c ? 16777217 : f;
        return d;
    }

    // case bare_conditional_does_not_round: error postcondition
    //@ requires c;
    //@ ensures \result == 16777216.0;
    static double notRounded(boolean c, float f) {
        double d = c ? 16777217 : f;
        return d;
    }

    // case parentheses_round: ok
    //@ requires c;
    //@ ensures \result == 16777216.0;
    static double parenthesized(boolean c, float f) {
        return (c ? 16777217 : f);
    }

    // case parentheses_lose_the_int: error postcondition
    //@ requires c;
    //@ ensures \result == 16777217.0;
    static double notKept(boolean c, float f) {
        return (c ? 16777217 : f);
    }

    // case known_condition_rounds: ok
    //@ ensures \result == 16777216.0;
    static double known(boolean c, float f) {
        return true || c ? 16777217 : f;
    }

    // case cast_of_a_switch_keeps_the_int: ok
    //@ requires k == 1;
    //@ ensures \result == n;
    static int cast(int k, int n, float f) {
        return (int) switch (k) { case 1 -> n; default -> f; };
    }

    // case cast_of_a_switch_does_not_round: error postcondition
    //@ requires k == 1;
    //@ ensures \result == 16777216;
    static int castNotRounded(int k, float f) {
        return (int) switch (k) { case 1 -> 16777217; default -> f; };
    }
}
