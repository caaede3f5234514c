// case lookupThenRemove: error null
// The stages of a stream take turns, so an earlier one reads what a later one writes.
import java.util.*; import java.util.function.*; import java.util.stream.*;
public class LookupThenRemove {
  /*@ ensures true; @*/ static void t() { Map<String,String> m=new HashMap<>(); m.put("a","x"); Stream.of("a","a").map(k->m.get(k)).map(v->{m.remove("a"); return v.length();}).toList(); }
  public static void main(String[] z) { t(); }
}
