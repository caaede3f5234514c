// A library may start an initializer that reads a static final before it is set.
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
public class SetFirstEnumStartedByJdk {
  static class K { static final Set<E> ALL = EnumSet.allOf(E.class); static final int N = Math.max(5, 1);
  // case SetFirstEnumStartedByJdk: error division|postcondition
    //@ ensures \result == 2;
    static int f() { return 10 / N; } }
  enum E { A; final int v = K.f(); }
  public static void main(String[] a) { K.f(); }
}
