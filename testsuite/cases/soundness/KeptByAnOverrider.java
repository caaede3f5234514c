// An overrider or lambda to which the JDK passes an object may keep it, and write it later.
import java.io.*;
import java.util.*;

class Keeper extends OutputStream {
    byte[] last;

    public void write(int value) {}

    public void write(byte[] bytes, int from, int count) { last = bytes; }

    void spoil() { last[0] = 0; }
}

class Copier extends Writer {
    final char[] own = new char[8];

    public void write(char[] text, int from, int count) { System.arraycopy(text, from, own, 0, count); }

    public void flush() {}

    public void close() {}

    void spoil() { own[0] = 0; }
}

class Senders {
    // case keptLocal: error division
    //: ensures true
    static int kept(Keeper keeper) {
        byte[] bytes = {1};
        try {
            new DataOutputStream(keeper).write(bytes, 0, 1);
            bytes[0] = 1;
            keeper.spoil();
        } catch (Exception e) {
            return 0;
        }
        return 10 / bytes[0];
    }

    // case copiedLocal: ok
    //: ensures true
    static int copied(Writer out, Copier copier) {
        char[] text = {1};
        try {
            out.write(text, 0, 1);
            text[0] = 1;
            copier.spoil();
        } catch (Exception e) {
            return 0;
        }
        return 10 / text[0];
    }

    static int[] seen;

    static TreeSet<int[]> watching() { return new TreeSet<>((a, b) -> (seen = a) == b ? 0 : 1); }

    static void spoil() { seen[0] = 0; }

    // case keptByALambda: error division
    //: ensures true
    static int lookedUp(TreeSet<int[]> set) {
        int[] key = {1};
        try {
            set.contains(key);
            key[0] = 1;
            spoil();
        } catch (RuntimeException e) {
            return 0;
        }
        return 10 / key[0];
    }
}

class Tables {
    private static final byte[] KEPT = {1};
    private static final char[] COPIED = {1};

    static String send(OutputStream bytes) throws IOException {
        bytes.write(KEPT, 0, 1);
        return new String(COPIED);
    }

    // case keptTable: error division
    //: ensures true
    static int kept() { return KEPT == null ? 0 : 10 / KEPT[0]; }

    // case copiedTable: ok
    //: ensures true
    static int copied() { return COPIED == null ? 0 : 10 / COPIED[0]; }
}
