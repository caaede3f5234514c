// A lambda that the JDK runs is checked for faults, through whichever variable or branch it gets there.
import java.io.*;
import java.util.*;
import java.util.function.*;

class ChosenLambdas {
    // case assignedInABranch: error division
    //@ ensures true;
    static void assigned(int k, List<String> all) {
        Predicate<String> test;
        if (k == 0) test = it -> 1 / k > 0; else test = it -> false;
        all.removeIf(test);
    }

    // case assignedWhereItIsSafe: ok
    //@ ensures true;
    static void guarded(int k, List<String> all) {
        Predicate<String> test;
        if (k > 0) test = it -> 1 / k > 0; else test = it -> false;
        all.removeIf(test);
    }

    // case chosenByAConditional: error division
    //@ ensures true;
    static void chosen(int k, List<String> all) { all.removeIf(k == 0 ? it -> 1 / k > 0 : it -> false); }
}
