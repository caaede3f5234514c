// What the JDK's queries depend on.
import java.util.*;

class Reads {
    static class Counted extends RuntimeException {
        int count;

        public String getMessage() { return "n" + count; }
    }

    // case overriderReadsAField: error assertion
    //@ requires true;
    static void changed(Counted own) {
        Throwable thrown = own;
        String before = thrown.getMessage();
        own.count++;
        assert before == null || before.equals(thrown.getMessage());
    }

    // case messageWithNoWriteBetween: ok
    //@ requires true;
    static void kept(Throwable thrown) {
        String before = thrown.getMessage();
        assert before == null || before.equals(thrown.getMessage());
    }

    // case entryAfterARemoval: error assertion
    //@ requires true;
    static void removed(TreeMap<String, String> map, Map.Entry<String, String> entry) {
        String key = entry.getKey();
        map.remove("a");
        assert key == entry.getKey();
    }

    // case entryAfterAnotherWrite: ok
    //@ requires true;
    static void untouched(List<String> list, Map.Entry<String, String> entry) {
        String key = entry.getKey();
        list.clear();
        assert key == entry.getKey();
    }

    // case searchInAChangedBuilder: error assertion
    //@ requires true;
    static void searched(StringBuilder text) {
        int at = text.indexOf("a");
        text.append('a');
        assert at == text.indexOf("a");
    }

    // case searchAmongManyFields: ok
    static int a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z;

    //@ requires true;
    static void crowded(StringBuilder text, CharSequence part) {
        String word = part.toString();
        int at = text.indexOf(word);
        a = b = c = d = e = f = g = h = i = j = k = l = m = n = o = p = q = r = s = t = u = v = w = x = y = z = 0;
        assert at == text.indexOf(word);
    }
}
