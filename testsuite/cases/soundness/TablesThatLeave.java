// A table is no constant once it reaches a callback that writes it, or leaves in an exception.
import java.io.*;
import java.util.*;

class TablesThatLeave {
    static final byte[] WRITTEN = {1}, KEPT = {1};
    static final int[] THROWN = {1}, CAUSED = {1};

    static final class Carrier extends RuntimeException {
        final int[] cells;

        Carrier(int[] cells) { this.cells = cells; }
    }

    static final class Scribbler extends OutputStream {
        public void write(int value) {}

        public void write(byte[] bytes, int offset, int length) { bytes[0] = 2; }
    }

    static void spoil() throws IOException {
        new Scribbler().write(WRITTEN);
        new Scribbler().write(KEPT.clone());
        ((Carrier) new RuntimeException(new Carrier(CAUSED)).getCause()).cells[0] = 2;
        try {
            Optional.empty().orElseThrow(() -> new Carrier(THROWN));
        } catch (Carrier caught) {
            caught.cells[0] = 2;
        }
    }

    // case overriderGetsTheTable: error postcondition
    //@ ensures \result == 1;
    static int written() { return WRITTEN[0]; }

    // case overriderGetsACopy: ok
    //@ ensures \result == 1;
    static int kept() { return KEPT[0]; }

    // case libraryThrowsIt: error postcondition
    //@ ensures \result == 1;
    static int thrown() { return THROWN[0]; }

    // case causeHoldsIt: error postcondition
    //@ ensures \result == 1;
    static int caused() { return CAUSED[0]; }
}
