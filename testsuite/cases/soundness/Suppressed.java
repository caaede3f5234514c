// A `try` with resources may add to the suppressed exceptions of the one that its body throws.
import java.io.*;

class Suppressed {
    private int lines;

    // case onlyNewExceptionsAreThrown: ok
    //@ assignable lines;
    void load(String text) throws IOException {
        try (BufferedReader in = new BufferedReader(new StringReader(text))) { if (in.readLine() != null) lines = 1; }
    }

    // case anOlderExceptionIsThrown: error frame
    //@ assignable lines;
    void fail(String text, IOException older) throws IOException {
        try (BufferedReader in = new BufferedReader(new StringReader(text))) { if (in.readLine() != null) throw older; }
    }
}
