// case mergeCachedHash: error division
// The arguments that `compute` and `merge` give need not be an entry of the map.
import java.util.*; import java.util.function.*; import java.util.stream.*;
public class MergeCachedHash {
  static final class K{int h; public int hashCode(){if(h==0)h=7; return h;}}
  /*@ ensures true; @*/ static void t() { Map<K,Integer> m=new HashMap<>(); K k=new K(); m.put(k,1); m.merge(k,0,(a,b)->a/b); }
  public static void main(String[] z) { t(); }
}
