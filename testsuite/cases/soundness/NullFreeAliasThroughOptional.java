// A private map may get null through an alias that a container holds.
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
public class NullFreeAliasThroughOptional {
  private final Map<String,String> m = new HashMap<>();
  void spoil() { Optional.of(m).get().put("a", null); }
  // case NullFreeAliasThroughOptional: error null
  //@ requires true;
  int total() { return m.containsKey("a") ? m.get("a").length() : 0; }
  public static void main(String[] a) { NullFreeAliasThroughOptional x = new NullFreeAliasThroughOptional(); x.spoil(); x.total(); }
}
