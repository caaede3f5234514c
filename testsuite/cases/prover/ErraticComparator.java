// A comparator of the build means its body, so one that varies or writes is not taken for a function.
import java.util.Comparator;
// case randomLambda: error postcondition
class RandomLambda {
    static Comparator<String> coin() { return (x, y) -> (int) System.nanoTime(); }
    //@ ensures \result;
    static boolean twice(Comparator<String> c, String x, String y) { return c.compare(x, y) == c.compare(x, y); }
}
// case countingClass: error postcondition
class Counting implements Comparator<Integer> {
    int calls;
    public int compare(Integer x, Integer y) { return calls++; }
    //@ ensures \result;
    static boolean twice(Comparator<Integer> c, Integer x, Integer y) { return c.compare(x, y) == c.compare(x, y); }
}
