// case asListStaleInLambda: error null
// A write in an earlier run of a lambda shows through each view.
import java.util.*; import java.util.function.*; import java.util.stream.*;
public class AsListStaleInLambda {
  /*@ ensures true; @*/ static void t() { String[] a={"a"}; List<String> l=Arrays.asList(a); IntStream.range(0,2).map(i->{int n=l.get(0).length(); a[0]=null; return n;}).sum(); }
  public static void main(String[] z) { t(); }
}
