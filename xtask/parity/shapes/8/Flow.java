import java.io.*;
import java.util.*;
import java.util.concurrent.TimeUnit;

// Jumps, handlers, switches and conversions.
public class Flow {
    static final boolean DEBUG = false;
    static int counter;
    Integer[] boxes = {1, 2};
    Object anything = "";
    char letter;

    int cleanup(int value) throws IOException {
        outer:
        for (int i = 0; i < value; i++) {
            try (Reader first = new StringReader(""); Reader second = open()) {
                synchronized (this) {
                    if (i == 1) continue outer;
                    if (i == 2) break;
                    if (i == 3) return first.read();
                }
            } catch (IllegalStateException | IllegalArgumentException e) {
                return -1;
            } finally {
                try { counter++; } finally { if (value == 7) return 7; }
            }
        }
        try {} finally { counter--; }
        try { counter++; } finally {}
        try { ; } catch (RuntimeException e) { counter = 0; }
        synchronized (this) {}
        do { if (value-- == 3) continue; int unused; } while (value > 0 && !DEBUG);
        while (true) { if (DEBUG) counter++; else if (value++ > 9) break; }
        do { return value; } while (false);
    }

    Reader open() { return null; }

    int switches(String text, TimeUnit unit, Character letter, List<Byte> bytes) {
        switch (text) { case "Aa": default: counter++; case "BB": int later; break; case "": later = 1; return later; }
        switch (text) {}
        switch (unit) { case DAYS: case HOURS: switch (Thread.State.NEW) { case NEW: return 1; } }
        switch (letter) { case 'a': case 'b': case 'd': break; case 1000: return 2; }
        switch (bytes.get(0)) { case Byte.MIN_VALUE: return 3; default: }
        switch (counter) {}
        switch (counter) { case Integer.MIN_VALUE: case Integer.MAX_VALUE: return 4; }
        return 0;
    }

    double conversions(byte b, short s, int i, long l, float f, Character c, Object o, List<Integer> list) {
        b++; b += 300; s -= -2; i += 70000; i -= 200; l >>>= i; i <<= l; f %= 2; letter += 1.5; s = b;
        c++; boxes[i]++; boxes[0] += boxes[1]--; this.boxes[i++] -= 1; anything += "x"; counter += -counter;
        long picked = i > 0 ? b : 1;
        Long widened = (long) (int) o;
        boolean same = (f > l ? i < 0 : i != 0) || !(f <= 0.0) && o == null ^ null != c;
        int[][][] cube = new int[i][2][];
        cube[0][1] = new int[] {~i, -b, +c};
        for (long each : list) picked += each;
        System.out.println(this.counter + new Flow().counter + "a" + "b" + 'c' + null + 1.5f + o + (b + "" + cube));
        return same ? list.get(0) : f > 0 ? c : widened;
    }

    Class<?>[] literals() { return new Class<?>[] {int.class, void.class, int[].class, Map.Entry.class}; }
}
