// An initializer reads a later static final as its default.
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
public class StaticFinalForwardReference {
  static final int A = StaticFinalForwardReference.B + 1;
  static final int B = Math.max(5, 1);
  // case StaticFinalForwardReference: error postcondition
  //@ ensures \result == 6;
  static int f() { return B > 0 ? A : 6; }
  public static void main(String[] a) { System.out.println(f()); }
}
