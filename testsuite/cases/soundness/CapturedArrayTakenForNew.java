// An array that a lambda captures may be older than the object that it is stored in.
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
public class CapturedArrayTakenForNew {
  static class C { private int /*@ nullable @*/ [] arr; }
  // case CapturedArrayTakenForNew: error postcondition
  //@ requires t.length == 1 && t[0] == 1;
  //@ ensures \result;
  static boolean f(Consumer<C> s, int[] t) { C c = new C(); s.accept(c); return c.arr != t; }
  public static void main(String[] a) { int[] t = new int[1]; t[0] = 1; System.out.println(f(c -> c.arr = t, t)); }
}
