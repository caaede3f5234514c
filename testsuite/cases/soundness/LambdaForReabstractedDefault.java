// A lambda may stand in for a default method that a subinterface makes abstract again.
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
public class LambdaForReabstractedDefault {
  interface I { default int m() { return 1; } }
  interface J extends I { int m(); }
  // case LambdaForReabstractedDefault: error postcondition
  //@ ensures \result == 1;
  static int f(I i) { return i.m(); }
  public static void main(String[] a) { J j = () -> 2; System.out.println(f(j)); }
}
