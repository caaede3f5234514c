// A write of no bytes to a closed FileOutputStream returns normally.
// case closedEmptyWrite: error postcondition
import java.util.*;
import java.io.*;

class ClosedEmptyWrite {
    //@ ensures \result;
    static boolean claim() throws IOException {
        FileOutputStream o = new FileOutputStream("/dev/null");
        o.close();
        try { o.write(new byte[0]); } catch (IOException e) { return true; }
        return false;
    }

    public static void main(String[] args) throws Exception {
        if (!claim()) throw new AssertionError("claim() returned false");
    }
}
