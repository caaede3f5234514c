// case closedStreamRunsAllRounds: error assertion
// A stream may throw before it has given all its elements.
import java.util.*; import java.util.function.*; import java.util.stream.*;
public class ClosedStreamRunsAllRounds {
  static int n;
  /*@ ensures true; @*/ static void t() { n=0; try{IntStream.range(0,3).forEach(x->{n++;});}catch(RuntimeException e){} IntStream s=IntStream.range(0,3); s.close(); n=0; try{s.forEach(x->{n++;});}catch(IllegalStateException e){} assert n==3; }
  public static void main(String[] z) { t(); }
}
