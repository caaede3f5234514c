// The JDK promises nothing that the user's code, a shared buffer or the default locale decides.
import java.util.*;

class DecidedElsewhere {
    static final class Nameless {
        public /*@ nullable @*/ String toString() { return null; }
    }

    // case valueOfGivesWhatToStringDoes: error postcondition
    //@ ensures \result;
    static boolean ofNameless(Nameless it) { return String.valueOf(it) != null; }

    // case valueOfABox: ok
    //@ ensures \result;
    static boolean ofBox(Integer it) { return String.valueOf(it) != null; }

    // case caseFollowsTheLocale: error postcondition
    //@ ensures \result;
    static boolean acrossLocales(String text, Locale other) {
        String before = text.toLowerCase();
        Locale.setDefault(other);
        return before.equals(text.toLowerCase());
    }

    // case caseInOneLocale: ok
    //@ ensures \result;
    static boolean inOneLocale(String text) { return text.toLowerCase().equals(text.toLowerCase()); }

    // case bufferOfAWriter: error postcondition
    //@ ensures \result;
    static boolean ofWriter(java.io.StringWriter writer) {
        StringBuffer buffer = writer.getBuffer();
        int before = buffer.length();
        writer.write("x");
        return buffer.length() == before;
    }

    // case emptyArrayIsShared: error postcondition
    //@ ensures \result;
    static boolean ofSuppressed(Exception it) { return it.getSuppressed() != it.getSuppressed(); }

    // case entriesAreMadeAnew: error postcondition
    //@ requires !map.isEmpty();
    //@ ensures \result;
    static boolean ofEntries(Map<String, String> map) {
        Set<Map.Entry<String, String>> entries = map.entrySet();
        return entries.iterator().next() == entries.iterator().next();
    }
}
