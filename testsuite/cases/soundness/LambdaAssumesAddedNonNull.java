// A lambda that the JDK can call may be given null, whatever its own interface says.
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
public class LambdaAssumesAddedNonNull {
  interface F extends Function<String,Integer> { Integer apply(String s); }
  //@ requires s != null;
  static int len(/*@ nullable @*/ String s) { return s.length(); }
  // case LambdaAssumesAddedNonNull: error precondition|null
  public static void main(String[] a) { F f = s -> len(s); Arrays.asList((String) null).stream().map(f).toList(); }
}
