// case filterBreaksOwnInvariant: error invariant
// A lambda that the JDK runs keeps the invariants of `this`.
import java.util.*; import java.util.function.*; import java.util.stream.*;
public class FilterBreaksOwnInvariant {
  static class B{int stock=1;
  /*@ invariant stock>=0; @*/ long f(List<String> l){return l.stream().filter(x->{stock-=1; return true;}).count();} void g(){assert stock>=0;}}
  public static void main(String[] z) { B b=new B(); b.f(List.of("a","b")); b.g(); }
}
