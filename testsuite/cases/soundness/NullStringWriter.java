// StringWriter.write(null) writes "null".
// case nullStringWriter: error precondition
import java.util.*;
import java.io.*;

class NullStringWriter {
    //@ requires n > 0;
    static void positive(int n) {
        if (n <= 0) throw new AssertionError("precondition broken");
    }

    public static void main(String[] args) throws Exception {
        new StringWriter().write((String) null);
        positive(-1);
    }
}
