import java.io.*;
import java.util.*;

class Test {
    enum Side { LEFT, RIGHT }
    record Box<T>(T content) {}
    record Pair(Object first, int second) {}
    { if (true) return; } // error: return is not allowed

    int jumps(int[] values, Side side) {
        outer:
        for (int value : values) {
            outer: while (value > 0) {} // error: already in use
            block: { continue block; } // error: not the label of a loop
        }
        if (side == null) break; // error: break outside
        if (side == null) continue missing; // error: undefined label
        while (values.length) {} // error: int cannot be converted to boolean
        for (String text : values) {} // error: int cannot be converted to String
        for (Object part : side) {} // error: for-each
        synchronized (1) {} // error: needs a reference
        int result = switch (side) {
            case LEFT -> { return 1; } // error: switch expression
            case RIGHT -> 2;
        };
        return; // error: missing return value
    }

    void switches(int number, long wide, String text, Side side, Object object, Character letter) {
        switch (number) {
            case 1: int shared = 1;
            case 2: shared = 2;
            case number: // error: constant expression
            case "3": // error: String cannot be converted to int
        }
        switch (wide) { default: } // error: cannot switch
        switch (letter) { case 'a', 98 -> {} default -> {} }
        switch (side) { case UP -> {} case Side.LEFT -> {} } // error: UP
        switch (object) { case 1 -> {} default -> {} } // error: pattern or enum constant
        switch (text) { case Integer it -> {} default -> {} } // error: cannot be converted
        long mixed = switch (side) { case LEFT -> 1; case RIGHT -> wide; };
        String wrong = switch (side) {
            case LEFT -> "left";
            case RIGHT -> { yield 1; } // error: int cannot be converted to String
        };
        return 1; // error: unexpected return value
    }

    int patterns(Object object, Box<String> box, List<String> names) {
        if (object instanceof String text && text.isEmpty() || text.isBlank()) {} // error: cannot find symbol
        if (object instanceof List<String> list) {} // error: safely cast
        if (names instanceof ArrayList<String> list) return list.size();
        if (box instanceof Box(var content)) return content.length();
        if (object instanceof Pair(String first, int second)) return first.length() + second;
        if (object instanceof Pair(var first)) {} // error: components
        if (object instanceof Pair(var twice, var twice)) {} // error: already defined
        if (object instanceof String(var content)) {} // error: not a record
        if (!(object instanceof Integer number)) throw new Error();
        while (!(object instanceof String last)) object = "";
        return number + last.length();
    }

    <X extends Exception> void exceptions(Reader reader) throws Exception {
        try (reader; var second = new StringReader("")) {}
        try (String text = "") {} // error: AutoCloseable
        try { reader.read(); } catch (FileNotFoundException | IOException either) {} // error: cannot be related
        try {} catch (String text) {} // error: Throwable
        try {} catch (X any) {} // error: type variable
        throw "text"; // error: Throwable
    }
}
