// case storedPredicateSeesBroken: error invariant
// Another callback of the same call relies on the invariants between two runs of a lambda.
import java.util.*; import java.util.function.*; import java.util.stream.*;
public class StoredPredicateSeesBroken {
  static class B{int v=1;
  /*@ invariant v>0; @*/ final Predicate<Integer> p=x->{g(); return true;}; void f(){try{Stream.of(1,2).filter(p).forEach(x->{v=0;});}finally{v=1;}} void g(){assert v>0;}}
  public static void main(String[] z) { new B().f(); }
}
