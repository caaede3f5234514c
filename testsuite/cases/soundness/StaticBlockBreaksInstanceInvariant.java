// A class initializer is bound by the invariants of the instances that it has had made.
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
public class StaticBlockBreaksInstanceInvariant {
  // case StaticBlockBreaksInstanceInvariant: error invariant|exposed
  static class C { static final int[] T = {1}; static final C I = Mk.make(); static { T[0] = 0; }
    //@ invariant T.length == 1 && T[0] > 0;
    //@ requires T.length == 1 && T[0] > 0;
    C() {}
    int lead() { return 10 / T[0]; } }
  static class Mk { static C make() { if (C.T.length == 1 && C.T[0] > 0) return new C(); throw new Error(); } }
  public static void main(String[] a) { C.I.lead(); }
}
