// A comparator of the JDK runs the function that it was made of, and no other.
import java.util.*;
import java.util.function.*;

class KeyFunctions {
    static int keys, others;

    static Set<String> counting() { return new TreeSet<>(Comparator.comparingInt(word -> keys++)); }

    static ToIntFunction<String> unrelated() { return word -> others++; }

    // case keyFunctionRuns: error postcondition
    //@ ensures keys == \old(keys);
    static void key(Set<String> words) { words.add("a"); }

    // case otherFunctionDoesNot: ok
    //@ ensures others == \old(others);
    static void other(Set<String> words) { words.add("a"); }
}
