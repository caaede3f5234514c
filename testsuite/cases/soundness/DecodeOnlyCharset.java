// String.getBytes(Charset) throws for a charset that cannot encode.
// case decodeOnlyCharset: error precondition|postcondition|assertion|invariant|exception|frame|null|bounds|division|cast|undefined|exposed
import java.util.*;
import java.nio.charset.*;

class DecodeOnlyCharset {
    //@ normal_behavior
    //@ requires true;
    static void claim(Charset c) {
        "a".getBytes(c);
    }

    public static void main(String[] args) throws Exception {
        claim(Charset.forName("ISO-2022-CN"));
    }
}
