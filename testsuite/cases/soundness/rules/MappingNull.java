import java.util.*;
import java.util.stream.*;

// case mappingNull: error null
// A map's values may be null in the function that replaces them.
public class MappingNull {
    /*@ ensures true; @*/ static Object m(List<String> l) { return l.stream().collect(Collectors.toMap(s -> 1, s -> s, (a, b) -> a.trim())); }
    /*@ ensures true; @*/ static void n(Map<String, String> l) { l.replaceAll((k, v) -> v.trim()); }
    public static void main(String[] args) throws Throwable { Map<String, String> h = new HashMap<>(); h.put("a", null); n(h); }
}
