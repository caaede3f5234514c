// flags: --verify=null
// libraries: org.jspecify:jspecify:1.0.0
// A field is null until it is set, in all the code that runs while its object or its class is being built.
import java.util.*;
import java.util.function.*;
import org.jspecify.annotations.*;

@NullMarked
class Initialization {
    // case finalReadByAnEarlierInitializer: error null
    static class Early { final int n = width(); final String name = "a".trim(); private int width() { return name.length(); } }
    // case finalReadByALaterInitializer: ok
    static class Late { final String name = "a".trim(); final int n = width(); private int width() { return name.length(); } }

    // case setOnOnePathOfAHelper: error null
    static class Maybe { String name; Maybe(boolean b) { init(b); name = "x"; } private void init(boolean b) { if (b) name = "a"; name.length(); } }
    // case setOnBothPathsOfAHelper: ok
    static class Surely { String name; Surely(boolean b) { init(b); } private void init(boolean b) { if (b) name = "a"; else name = "b"; name.length(); } }

    // case lambdaRunAtOnce: error null
    static class Walked { String name; Walked(List<String> all) { all.forEach(it -> name.length()); name = "a"; } }
    // case lambdaKeptForLater: ok
    static class Kept { String name; final IntSupplier width; Kept() { width = () -> name.length(); name = "a"; } }
    // case lambdaRunThroughAVariable: error null
    static class Run { String name; Run() { Runnable use = () -> name.length(); use.run(); name = "a"; } }

    // case referenceRunBeforeTheFieldIsSet: error null
    static class Priced {
        final int total; final Map<String, Integer> prices;
        Priced(List<String> all) { total = all.stream().mapToInt(this::price).sum(); prices = Map.of(); }
        private int price(String item) { return prices.getOrDefault(item, 0); }
    }
    // case referenceRunAfterTheFieldIsSet: ok
    static class Summed {
        final int total; final Map<String, Integer> prices;
        Summed(List<String> all) { prices = Map.of(); total = all.stream().mapToInt(this::price).sum(); }
        private int price(String item) { return prices.getOrDefault(item, 0); }
    }

    // case readThroughACopyOfThis: error null
    static class Copied { String name; Copied() { Copied self = this; self.name.length(); name = "a"; } }
    // case readOfAnotherInstance: ok
    static class Cloned { String name = ""; Cloned(Cloned other) { Cloned source = other; name = source.name.trim(); } }

    // case singletonBeforeItsTable: error null
    static class First { static final First ONE = new First(); static final List<String> NAMES = List.of("a"); final int n; First() { n = NAMES.size(); } }
    // case singletonAfterItsTable: ok
    static class Last { static final List<String> NAMES = List.of("a"); static final Last ONE = new Last(); final int n; Last() { n = NAMES.size(); } }
    // case constantsComeBeforeAnEnumsFields: error null
    enum Registered { A; static final Map<String, Registered> ALL = new HashMap<>(); Registered() { add(this); } static void add(Registered it) { ALL.put("a", it); } }
    // case cycleOfClassInitializers: error null
    static class Ping { static final String X = Pong.Y.trim(); static final String Z = "a".trim(); } static class Pong { static final String Y = Ping.Z.trim(); }

    // case transientMayBeUnset: error null
    static class Cached { transient String text; int width() { return text.length(); } }
    // case transientIsTested: ok
    static class Lazy { transient @Nullable String text; int width() { if (text == null) text = "a"; return text.length(); } }
}
