// case ctorStreamBreaksOwnInvariant: error invariant
// A lambda that the JDK runs keeps the invariants of `this`.
import java.util.*; import java.util.function.*; import java.util.stream.*;
public class CtorStreamBreaksOwnInvariant {
  static class B{int v;
  /*@ invariant v>0; @*/ B(List<String> l){v=1; l.stream().map(x->v--).toList();} void g(){assert v>0;}}
  public static void main(String[] z) { new B(List.of("a")).g(); }
}
