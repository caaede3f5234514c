// A table that a static block fills does not keep its first contents.
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
public class TableFilledInStaticBlock {
  static final Map<String,Integer> M = new HashMap<>();
  static { M.put("a", 1); }
  // case TableFilledInStaticBlock: error postcondition
  //@ ensures \result == 0;
  static int f() { return M.size(); }
  public static void main(String[] a) { System.out.println(f()); }
}
