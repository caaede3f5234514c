// Each shared value is read once, into a local.
// case volatileReadOnce: ok
import java.util.*;
import java.util.concurrent.*;

class Holder {
    volatile /*@ nullable */ String current;
    final ConcurrentHashMap<String, String> map = new ConcurrentHashMap<>();
    //@ ensures \result >= 0;
    int length() { String s = current; return s != null ? s.length() : 0; }
    //@ ensures \result >= 0;
    int length(String key) { String s = map.get(key); return s != null ? s.length() : 0; }
}

public class VolatileReadOnce {
    public static void main(String[] args) throws Exception {
        Holder h = new Holder();
        h.length();
        h.length("a");
    }
}
