// A table that a later initializer writes does not keep its first contents.
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
public class TableWrittenByLaterInitializer {
  static class K { static final int[] T = {1};
    static final int V = zero(T);
    static int zero(int[] t) { t[0] = 0; return 0; } }
  // case TableWrittenByLaterInitializer: error postcondition
  //@ ensures \result == 1;
  static int f() { return K.T[0]; }
  public static void main(String[] a) { System.out.println(f()); }
}
