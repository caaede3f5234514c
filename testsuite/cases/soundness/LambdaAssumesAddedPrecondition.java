// A lambda cannot rely on a precondition that callers of a supertype do not see.
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
public class LambdaAssumesAddedPrecondition {
  interface Src { int get(int x); }
  interface P extends Src {
    //@ also requires x != 0;
    int get(int x); }
  // case LambdaAssumesAddedPrecondition: error precondition|division
  public static void main(String[] a) { P p = x -> 10 / x; Src s = p; s.get(0); }
}
