// case keySetStaleInLambda: error division
// A write in an earlier run of a lambda shows through each view.
import java.util.*; import java.util.function.*; import java.util.stream.*;
public class KeySetStaleInLambda {
  /*@ ensures true; @*/ static void t() { Map<String,String> m=new HashMap<>(); m.put("a","b"); Set<String> k=m.keySet(); IntStream.range(0,2).map(i->{int r=10/k.size(); m.clear(); return r;}).sum(); }
  public static void main(String[] z) { t(); }
}
