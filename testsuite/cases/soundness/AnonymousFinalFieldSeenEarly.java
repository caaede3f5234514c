// An anonymous class's final field is not yet set while its superclass's constructor runs.
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
public class AnonymousFinalFieldSeenEarly {
  static abstract class Base { /*@ nullable @*/ IntSupplier s; Base() { init(); } abstract void init(); }
  public static void main(String[] a) { Base b = new Base() { final int f = Math.max(5, 1);
  // case AnonymousFinalFieldSeenEarly: error assertion
    void init() { int v = f; s = () -> {
      //@ assert v == f;
      return v - f; }; } };
    System.out.println(b.s.getAsInt()); }
}
