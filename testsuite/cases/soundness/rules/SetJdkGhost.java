import java.util.*;

// case setJdkGhost: error unsupported
// Ghost code cannot change the state of a JDK object.
public class SetJdkGhost {
    /*@ ensures true; @*/ static void m() { List<String> l = new ArrayList<>(); /*@ set l.items = \seq_singleton("a"); @*/ l.get(0); }
    public static void main(String[] args) throws Throwable { m(); }
}
