// case hashCodeSeesBroken: error invariant
// Another callback of the same call relies on the invariants between two runs of a lambda.
import java.util.*; import java.util.function.*; import java.util.stream.*;
public class HashCodeSeesBroken {
  static class B{int v=1;
  /*@ invariant v>0; @*/ void f(){try{Stream.of(1,2).map(x->{v=0; return this;}).collect(Collectors.toSet());}finally{v=1;}} public int hashCode(){assert v>0; return 1;}}
  public static void main(String[] z) { new B().f(); }
}
