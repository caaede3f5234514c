// Printing grows the buffer behind a PrintStream.
// case printStreamState: error precondition|postcondition|assertion|invariant|exception|frame|null|bounds|division|cast|undefined|exposed
import java.util.*;
import java.io.*;

class PrintStreamState {
    //@ ensures \result;
    static boolean claim() {
        ByteArrayOutputStream b = new ByteArrayOutputStream();
        PrintStream p = new PrintStream(b);
        String first = String.valueOf(b);
        p.print("x");
        return first.equals(String.valueOf(b));
    }

    public static void main(String[] args) throws Exception {
        if (!claim()) throw new AssertionError("claim() returned false");
    }
}
