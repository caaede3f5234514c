import java.io.*;
import java.util.concurrent.Callable;

class Exceptions {
    static int read() throws IOException { return 0; }

    int allowed = read();
    static int forbidden = read(); // error: unreported exception IOException

    Exceptions() throws Exception {}

    void uncaught() {
        read(); // error: unreported exception IOException
        Callable<Integer> fine = () -> read();
        Runnable task = () -> read(); // error: unreported exception IOException
        try (Reader in = new StringReader("")) {} // error: unreported exception IOException
        try { read(); } finally { return; }
    }

    void catches() {
        try { read(); } catch (FileNotFoundException e) {} catch (IOException e) {}
        try {} catch (Exception e) {}
        try {
        } catch (IOException e) {} // error: exception IOException is never thrown in the body of this `try`
        try { read(); } catch (Exception e) {
        } catch (IOException e) {} // error: exception IOException has already been caught
    }

    void rethrows() throws IOException {
        try { read(); } catch (Exception e) { throw e; }
        try { read(); } catch (Exception e) {
            e = null;
            throw e; // error: unreported exception Exception
        }
        new Object() { int value = read(); };
    }
}
