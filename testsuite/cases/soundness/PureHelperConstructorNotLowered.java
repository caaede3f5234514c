// The caller of a helper constructor proves the invariant, even if the constructor is pure.
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
public class PureHelperConstructorNotLowered {
  static class Bad { int n;
    //@ invariant n > 0;
    /*@ helper pure @*/ private Bad() { } int go() { return 10 / n; } }
  // case PureHelperConstructorNotLowered: error invariant
  public static void main(String[] a) { new Bad().go(); }
}
