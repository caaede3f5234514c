// A wrapper of the user's own class closes what it wraps.
import java.io.*;

class OwnStreams {
    static class Lines extends BufferedReader {
        Lines(Reader in) { super(in); }
    }

    static void finish(Reader in) throws IOException { new Lines(in).close(); }

    static void wrap(Reader in) { new Lines(in); }

    // case closedInACallee: error precondition
    //: requires + in:open
    static void closedInACallee(Reader in) throws IOException {
        finish(in);
        in.read();
    }

    // case onlyWrappedInACallee: ok
    //: requires + in:open
    static void onlyWrappedInACallee(Reader in) throws IOException {
        wrap(in);
        in.read();
    }
}
