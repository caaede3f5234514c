// Scanner.hasNext may drain the CharBuffer that it reads.
// case charBufferLength: error precondition|postcondition|assertion|invariant|exception|frame|null|bounds|division|cast|undefined|exposed
import java.util.*;

class CharBufferLength {
    //@ ensures \result;
    static boolean claim() {
        java.nio.CharBuffer b = java.nio.CharBuffer.wrap("abc");
        if (b == null) return true;
        int n = b.length();
        new Scanner(b).hasNext();
        return b.length() == n;
    }

    public static void main(String[] args) throws Exception {
        if (!claim()) throw new AssertionError("claim() returned false");
    }
}
