// The message of a SAXException follows its cause.
// case messageInitCause: error precondition|postcondition|assertion|invariant|exception|frame|null|bounds|division|cast|undefined|exposed
import java.util.*;

class MessageInitCause {
    //@ ensures \result;
    static boolean claim(Exception e) {
        String first = e.getMessage();
        e.initCause(new Error("x"));
        return (first == null) == (e.getMessage() == null);
    }

    public static void main(String[] args) throws Exception {
        if (!claim(new org.xml.sax.SAXException())) throw new AssertionError("claim() returned false");
    }
}
