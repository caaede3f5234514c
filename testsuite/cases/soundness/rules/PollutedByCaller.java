import java.util.*;

// case pollutedByCaller: error cast
// Code with no spec may not pass a specified method the result of an unchecked cast.
public class PollutedByCaller {
    /*@ requires l.size() > 0 && l.get(0) != null; @*/ static int len(List<String> l) { return l.get(0).length(); }
    public static void main(String[] args) throws Throwable { List<Integer> i = List.of(1); len((List<String>) (List<?>) i); }
}
