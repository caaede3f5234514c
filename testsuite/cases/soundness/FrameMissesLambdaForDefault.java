// The frame of a default method includes the lambdas of a subinterface that makes it abstract again.
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
public class FrameMissesLambdaForDefault {
  static int n;
  interface I {
    //@ ensures true;
    default void m() { } }
  interface J extends I { void m(); }
  // case FrameMissesLambdaForDefault: error postcondition
  //@ ensures n == \old(n);
  static void f(I i) { i.m(); }
  public static void main(String[] a) { J j = () -> n++; f(j); System.out.println(n); }
}
