// The precondition of an inherited method binds a library's callbacks, in code with no specs too.
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
public class InheritedCallbackNotLowered {
  static class Base {
    //@ requires x != 0;
    public void accept(int x) { int y = 10 / x; } }
  static class C extends Base implements IntConsumer {}
  // case InheritedCallbackNotLowered: error precondition
  public static void main(String[] a) { IntStream.of(0).forEach(new C()); }
}
