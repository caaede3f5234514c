import java.util.*;

// case rawSuperclassConversion: error cast
// A class that extends a raw type converts unchecked.
public class RawSuperclassConversion {
    static class Raw extends ArrayList { }
    /*@ requires r.size() > 0 && r.get(0) != null; @*/ static int m(Raw r) { List<String> l = r; return l.get(0).length(); }
    public static void main(String[] args) throws Throwable { Raw r = new Raw(); r.add(1); if (r.size() > 0 && r.get(0) != null) m(r); }
}
