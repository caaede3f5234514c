// A lambda may read a static final before it is set.
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
public class SetFirstLambdaThroughJdkInterface {
  static class P { final int v; P(/*@ nullable @*/ P o) { v = o == this ? 1 : 0; } }
  static class Base { static /*@ nullable @*/ IntSupplier s; }
  static class K extends Base { static final int M = s == null ? 0 : s.getAsInt(); static final int N = Math.max(5, 1); }
  // case SetFirstLambdaThroughJdkInterface: error division
  //@ requires true;
  static int peek() { return 10 / K.N; }
  public static void main(String[] a) { Base.s = () -> peek(); System.out.println(K.M); }
}
