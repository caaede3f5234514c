// A spec learns nothing from a JDK query that may throw.
import java.util.*;

class ThrowingQueries {
    // case checkThatMayFail: error undefined
    //@ requires Objects.checkIndex(i, a.length) >= 0;
    static void unchecked(int[] a, int i) {}

    // case checkThatPasses: ok
    //@ requires 0 <= i && i < a.length;
    //@ ensures Objects.checkIndex(i, a.length) == i;
    static void checked(int[] a, int i) {}

    // case parsingSaysNothingOfItsText: error precondition
    //@ requires Integer.parseInt(text) > 0;
    static char first(String text) { return text.charAt(0); }

    // case parsingInCodeDoes: ok
    //@ ensures \result == Integer.parseInt(text);
    static int parsed(String text) {
        int number = Integer.parseInt(text);
        text.charAt(0);
        return number;
    }
}
