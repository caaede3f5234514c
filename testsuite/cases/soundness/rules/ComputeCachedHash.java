// case computeCachedHash: error null
// The arguments that `compute` and `merge` give need not be an entry of the map.
import java.util.*; import java.util.function.*; import java.util.stream.*;
public class ComputeCachedHash {
  static final class K{int h; public int hashCode(){if(h==0)h=7; return h;}}
  /*@ ensures true; @*/ static void t() { Map<K,Integer> m=new HashMap<>(); m.compute(new K(),(k,v)->v+1); }
  public static void main(String[] z) { t(); }
}
