// case mapReplaceAllPutsNull: error precondition
// A function must not change what it walks, through a helper either.
import java.util.*; import java.util.function.*; import java.util.stream.*;
public class MapReplaceAllPutsNull {
  /*@ ensures true; @*/ static void t() { Map<String,String> m=new HashMap<>(); m.put("a","a"); m.put("b","b"); m.replaceAll((k,v)->{m.put("b",null); return v.trim();}); }
  public static void main(String[] z) { t(); }
}
