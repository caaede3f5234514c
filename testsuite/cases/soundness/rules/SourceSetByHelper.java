// case sourceSetByHelper: error precondition
// A function must not change what it walks, through a helper either.
import java.util.*; import java.util.function.*; import java.util.stream.*;
public class SourceSetByHelper {
  static void z(List<Integer> a){a.set(1,0);}
  /*@ requires x > 0; @*/ static int need(int x){ assert x > 0; return x; }
  /*@ ensures true; @*/ static void t() { List<Integer> a=new ArrayList<>(Arrays.asList(1,1)); a.stream().map(x->need(x)).forEach(x->z(a)); }
  public static void main(String[] z) { t(); }
}
