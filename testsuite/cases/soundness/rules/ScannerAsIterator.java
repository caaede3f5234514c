import java.util.*;

// case scannerAsIterator: error assertion
// A read through `Iterator` moves a scanner on.
public class ScannerAsIterator {
    /*@ ensures true; @*/ static void m() { Scanner s = new Scanner("a"); Iterator<String> it = s; if (s.hasNext() && it.hasNext()) { it.next(); assert s.hasNext(); } }
    public static void main(String[] args) throws Throwable { m(); }
}
