// Scanner.hasNext runs the read of a user's Readable.
// case scannerUser: error precondition|postcondition|assertion|invariant|exception|frame|null|bounds|division|cast|undefined|exposed
import java.util.*;
import java.io.*;

class ScannerUser {
    static class Src implements Readable { int n; public int read(java.nio.CharBuffer b) { n++; return -1; } }

    //@ ensures \result;
    static boolean claim() {
        Src s = new Src();
        Scanner p = new Scanner(s);
        s.n = 0;
        p.hasNext();
        return s.n == 0;
    }

    public static void main(String[] args) throws Exception {
        if (!claim()) throw new AssertionError("claim() returned false");
    }
}
