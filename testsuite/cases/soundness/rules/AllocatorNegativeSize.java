// case allocatorNegativeSize: error bounds
// An allocator is checked for each size that is not negative.
import java.util.*; import java.util.function.*; import java.util.stream.*;
public class AllocatorNegativeSize {
  /*@ ensures true; @*/ static void t() { Stream.of(1).toArray(n->new Integer[n-2]); }
  public static void main(String[] z) { t(); }
}
