// case seenSetGrows: error precondition
// The stages of a stream take turns, so an earlier one reads what a later one writes.
import java.util.*; import java.util.function.*; import java.util.stream.*;
public class SeenSetGrows {
  /*@ requires x > 0; @*/ static int need(int x){ assert x > 0; return x; }
  /*@ ensures true; @*/ static void t() { Set<Integer> seen=new HashSet<>(); seen.add(1); Stream.of(1,0).filter(x->seen.contains(x)).map(x->{seen.add(0); return need(x);}).toList(); }
  public static void main(String[] z) { t(); }
}
