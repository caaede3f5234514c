// case removeIfBreaksOwnInvariant: error invariant
// A lambda that the JDK runs keeps the invariants of `this`.
import java.util.*; import java.util.function.*; import java.util.stream.*;
public class RemoveIfBreaksOwnInvariant {
  static class B{int v=1;
  /*@ invariant v>0; @*/ void f(List<String> l){l.removeIf(x->{v--; return true;});} void g(){assert v>0;}}
  public static void main(String[] z) { B b=new B(); b.f(new ArrayList<>(Arrays.asList("a"))); b.g(); }
}
