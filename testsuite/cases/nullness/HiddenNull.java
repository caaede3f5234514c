// flags: --verify=null
// libraries: org.jspecify:jspecify:1.0.0
// Code that runs without a visible call can undo a null test, and some methods of the JDK refuse null.
import java.util.*;
import java.util.stream.*;
import org.jspecify.annotations.*;

@interface EnsuresNonNull { String[] value(); }

@NullMarked
abstract class HiddenNull {
    // case declarations: ok
    static @Nullable String text = "a";
    static class Clears { static int n = 1; static { text = null; } }
    static class Counts { static int n = 1; }
    static class Loud { public String toString() { text = null; return ""; } }
    static class Loader { @Nullable String data; @EnsuresNonNull("data") void load() { data = "a"; } }
    abstract @Nullable String find(String key);

    // case classInitializerClearsTheField: error null
    static int cleared() { if (text == null) return 0; int n = Clears.n; return text.length(); }
    // case classInitializerLeavesTheField: ok
    static int kept() { if (text == null) return 0; int n = Counts.n; return text.length(); }
    // case toStringClearsTheField: error null
    static int printed(Loud it) { if (text == null) return 0; String.valueOf(it); return text.length(); }
    // case numberIsPrinted: ok
    static int printed(int it) { if (text == null) return 0; String.valueOf(it); return text.length(); }

    // case overriderBreaksThePromise: error null
    static class Idle extends Loader { void load() { } }
    // case overriderKeepsThePromise: ok
    static class Busy extends Loader { void load() { data = "b"; } }

    // case dequeRefusesNull: error null
    void queued() { new ArrayDeque<@Nullable String>().add(find("a")); }
    // case listTakesNull: ok
    void listed() { new ArrayList<@Nullable String>().add(find("a")); }
    // case toMapRefusesANullValue: error null
    void mapped() { Stream.of("a").collect(Collectors.toMap(it -> it, it -> find(it))); }
    // case toMapWithADefault: ok
    void defaulted() { Stream.of("a").collect(Collectors.toMap(it -> it, it -> Objects.requireNonNullElse(find(it), ""))); }
}
