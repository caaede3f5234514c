// case brokenInvariantProvesPost: error invariant
// A lambda that the JDK runs keeps the invariants of `this`.
import java.util.*; import java.util.function.*; import java.util.stream.*;
public class BrokenInvariantProvesPost {
  static class B{int v=1;
  /*@ invariant v>0; @*/
  /*@ ensures \result==5; @*/ int f(List<String> l){l.stream().peek(x->{v--;}).forEach(x->{}); return v>0?5:0;}}
  /*@ ensures true; @*/ static void t() { assert new B().f(List.of("a"))==5; }
  public static void main(String[] z) { t(); }
}
