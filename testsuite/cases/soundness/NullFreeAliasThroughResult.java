// A private list may get null through an alias that a library returns.
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
public class NullFreeAliasThroughResult {
  private final List<String> names = new ArrayList<>();
  void spoil() { Objects.requireNonNull(names).add(null); }
  // case NullFreeAliasThroughResult: error null
  //@ requires true;
  int total() { int n = 0; for (String s : names) n += s.length(); return n; }
  public static void main(String[] a) { NullFreeAliasThroughResult x = new NullFreeAliasThroughResult(); x.spoil(); x.total(); }
}
