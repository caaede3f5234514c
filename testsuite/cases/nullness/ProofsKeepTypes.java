// libraries: org.jspecify:jspecify:1.0.0
// What a proof assumes from a type, no code of the build may break.
import java.util.*;
import org.jspecify.annotations.*;

@NullMarked
class ProofsKeepTypes {
    // case assumes: ok
    //@ ensures true;
    static void total(List<String> words) { for (String word : words) word.length(); }
    //@ requires cells.length > 0;
    static int first(String[] cells) { return cells[0].length(); }

    // case blankArrayIsRead: error null
    //@ ensures true;
    static int blank() { String[] cells = new String[1]; return cells[0].length(); }
    // case blankArrayIsLetOut: error null
    static int out() { return first(new String[1]); }
    // case filledArrayIsLetOut: ok
    static int filled() { String[] cells = new String[1]; cells[0] = "x"; return first(cells); }
    // case filledWithNull: error null
    static void cleared(String[] cells) { Arrays.fill(cells, null); }
    // case storeThroughAWiderArray: error null
    static void widened(String[] cells) { @Nullable Object[] all = cells; all[0] = null; }
    // case storeThroughARawType: error null
    @SuppressWarnings({"rawtypes", "unchecked"})
    static class Raw { static void add(List<String> words) { List any = words; any.add(null); } }
    // case libraryResultMayBeNull: error null
    static void unknown(List<String> words, java.io.File file) { words.add(file.getParent()); }
    // case codeThatOnlyReads: ok
    static int lent(List<String> words) { return Legacy.count(words); }
    // case codeThatMayStore: error null
    static void spoiled(List<String> words) { Legacy.pad(words); }
}

// case unmarkedCode: ok
class Legacy {
    static int count(List<String> words) { return words.size(); }
    static void pad(List<String> words) { words.add(null); }
    static void built() { List<String> words = new ArrayList<>(); words.add("x"); ProofsKeepTypes.total(words); }

    // case unmarkedCodeAddsNull: error null
    static void broken() { List<String> words = new ArrayList<>(); words.add(null); ProofsKeepTypes.total(words); }
    // case unmarkedCodePassesAnyList: error null
    static void passed(List<String> words) { ProofsKeepTypes.total(words); }
}
