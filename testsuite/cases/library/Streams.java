// A stream and all its wrappers are closed together, however they were made and wherever they are kept.
import java.io.*;
import java.util.*;

class Layers {
    // case outermostOfMany: error precondition
    //@ requires true;
    static void outermostOfMany(String text) throws IOException {
        Reader inner = new StringReader(text);
        Reader outer = new BufferedReader(new BufferedReader(new BufferedReader(new BufferedReader(inner))));
        outer.close();
        inner.read();
    }

    // case manyAroundAnother: ok
    //@ requires true;
    static void manyAroundAnother(String text) throws IOException {
        Reader inner = new StringReader(text), other = new StringReader(text);
        Reader outer = new BufferedReader(new BufferedReader(new BufferedReader(new BufferedReader(other))));
        outer.close();
        inner.read();
    }

    // case wrappedInALoop: error precondition
    //@ requires true;
    static void wrappedInALoop(String text) throws IOException {
        Reader inner = new StringReader(text), outer = new BufferedReader(inner);
        for (int i = 0; i < 3; i++) outer = new BufferedReader(outer);
        outer.close();
        inner.read();
    }

    // case anotherWrappedInALoop: ok
    //@ requires true;
    static void anotherWrappedInALoop(String text) throws IOException {
        Reader inner = new StringReader(text), other = new StringReader(text), outer = new BufferedReader(other);
        //@ loop_invariant outer != null && outer.innermost == other;
        for (int i = 0; i < 3; i++) outer = new BufferedReader(outer);
        outer.close();
        inner.read();
    }

    // case oneOpenedInEachRound: ok
    //: requires + in:open
    static void oneOpenedInEachRound(Reader in, String text) throws IOException {
        for (int i = 0; i < 3; i++) {
            try (BufferedReader lines = new BufferedReader(new StringReader(text))) { lines.readLine(); }
            in.read();
        }
    }

    // case sibling: error precondition
    //: requires + in:open
    static void sibling(InputStream in) throws IOException {
        Reader reader = new InputStreamReader(in);
        new Scanner(in).close();
        reader.read();
    }

    // case wrappedAfterClosing: error precondition
    //@ requires true;
    static void wrappedAfterClosing(String text) throws IOException {
        Reader inner = new StringReader(text);
        inner.close();
        new BufferedReader(inner).readLine();
    }

    // case standardStreams: ok
    //@ requires true;
    static void standardStreams() throws IOException {
        new BufferedReader(new InputStreamReader(System.in)).readLine();
        new BufferedWriter(new OutputStreamWriter(System.out)).newLine();
    }

    // case printerClosesItsWriter: error precondition
    //: requires + out:open
    static void printerClosesItsWriter(Writer out) throws IOException {
        new PrintWriter(out).close();
        out.write(1);
    }

    // case printerOnlyPrints: ok
    //: requires + out:open
    static void printerOnlyPrints(Writer out) throws IOException {
        new PrintWriter(out).println();
        out.write(1);
    }

    // case unknownCodeClosesWhatIsWrapped: error precondition
    //: requires + in:open
    static void unknownCodeClosesWhatIsWrapped(Reader in, Closeable alias) throws IOException {
        Reader outer = new BufferedReader(in);
        alias.close();
        outer.read();
    }

    // case unknownCodeHasNeither: ok
    //@ requires true;
    static void unknownCodeHasNeither(String text, Closeable other) throws IOException {
        Reader outer = new BufferedReader(new StringReader(text));
        other.close();
        outer.read();
    }
}

// case kept: ok
class Kept {
    private final Reader inner;
    private final Reader outer;

    Kept(String text) {
        inner = new StringReader(text);
        outer = new BufferedReader(inner);
    }

    // case wrapperInAField: error precondition
    //: requires + inner:open && outer:open
    void wrapperInAField() throws IOException {
        outer.close();
        inner.read();
    }

    // case separateFields: ok
    //: requires + inner:open * outer:open
    void separateFields() throws IOException {
        outer.close();
        inner.read();
    }
}

class Callers {
    // case separateParameters: ok
    //: requires + first:open * second:open
    static void separate(Reader first, Reader second) throws IOException {
        first.close();
        second.read();
    }

    // case separateInJml: ok
    //@ requires !second.isClosed && first.innermost != second.innermost;
    static void separateInJml(Reader first, Reader second) throws IOException {
        first.close();
        second.read();
    }

    // case onlyDistinct: error precondition
    //@ requires !second.isClosed && first != second;
    static void onlyDistinct(Reader first, Reader second) throws IOException {
        first.close();
        second.read();
    }

    // case inputAndOutputOfASocket: error precondition
    //: requires + out:open
    static void inputAndOutput(Reader in, Writer out) throws IOException {
        in.close();
        out.write(1);
    }

    // case separateInputAndOutput: ok
    //: requires + in:open * out:open
    static void separateInputAndOutput(Reader in, Writer out) throws IOException {
        in.close();
        out.write(1);
    }

    // case wrapperIsNotSeparate: error precondition
    //: requires + in:open
    static void wrapperIsNotSeparate(Reader in) throws IOException { separate(new BufferedReader(in), in); }

    // case newStreamIsSeparate: ok
    //: requires + in:open
    static void newStreamIsSeparate(Reader in) throws IOException { separate(new StringReader("a"), in); }

    // case callees: ok
    //@ ensures \fresh(\result);
    static Reader wrap(Reader in) { return new BufferedReader(in); }

    //@ assignable in.*;
    static void spoil(Reader in) throws IOException { in.close(); }

    // case wrapperFromACallee: error precondition
    //: requires + in:open
    static void wrapperFromACallee(Reader in) throws IOException {
        wrap(in).close();
        in.read();
    }

    // case wholeWrapperIsWritten: error precondition
    //: requires + in:open
    static void wholeWrapperIsWritten(Reader in) throws IOException {
        spoil(new BufferedReader(in));
        in.read();
    }
}

class Frames {
    // case newWrapperOfAnOldStream: error frame
    //@ assignable \nothing;
    static void newWrapperOfAnOldStream(Reader in) throws IOException { new BufferedReader(in).close(); }

    // case newWrapperInACallee: error frame
    //@ assignable \nothing;
    static void newWrapperInACallee(Reader in) throws IOException { Callers.spoil(new BufferedReader(in)); }

    // case oldStreamIsListed: ok
    //@ assignable in.isClosed;
    static void oldStreamIsListed(InputStream in) throws IOException { new InputStreamReader(in).close(); }

    // case allAreNew: ok
    //@ assignable \nothing;
    static void allAreNew(String text) throws IOException { new BufferedReader(new StringReader(text)).close(); }

    // case frameOfALoop: error precondition
    //: requires + in:open
    static void frameOfALoop(Reader in) throws IOException {
        Reader outer = new BufferedReader(in);
        //@ loop_assigns i, in.isClosed;
        for (int i = 0; i < 3; i++) in.close();
        outer.read();
    }
}
