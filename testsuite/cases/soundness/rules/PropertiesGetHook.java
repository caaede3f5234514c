import java.util.*;

// case propertiesGetHook: error division
// The system's properties may be of a user's class.
public class PropertiesGetHook {
    static int n; static class P extends Properties { public String getProperty(String k) { n = 0; return "x"; } }
    /*@ ensures true; @*/ static int m() { n = 1; System.getProperty("a"); return 10 / n; }
    public static void main(String[] args) throws Throwable { Properties old = System.getProperties(); System.setProperties(new P()); try { m(); } finally { System.setProperties(old); } }
}
