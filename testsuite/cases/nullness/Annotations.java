// flags: --verify=null
// libraries: org.jspecify:jspecify:1.0.0
// Fields get their values, and other tools' annotations count by their simple names.
import org.jspecify.annotations.*;

@interface Inject { }
@interface MonotonicNonNull { }
@interface Contract { String value(); }
@interface EnsuresNonNull { String[] value(); }
@interface RequiresNonNull { String[] value(); }

@NullMarked
abstract class Annotations {
    // case injected: ok
    @Inject String service;
    // case neverSet: error null
    String forgotten;
    // case setByAHelper: ok
    static class Helped { String name; Helped() { init(); } private void init() { name = "x"; } }
    // case setOnOnePath: error null
    static class Partial { String name; Partial(boolean early) { if (early) return; name = "x"; } }
    // case readBeforeItIsSet: error null
    static class Early { String name; int n; Early() { n = width(); name = "x"; } int width() { return name.length(); } }

    // case declarations: ok
    @MonotonicNonNull String once;
    @Nullable String text;
    @Contract("null -> false") abstract boolean isValid(@Nullable String text);
    @Contract("!null -> !null") abstract @Nullable String trim(@Nullable String text);
    @EnsuresNonNull("text") void load() { text = "x"; }
    @RequiresNonNull("text") int width() { return text.length(); }

    // case contracts: ok
    int valid(@Nullable String given) { return isValid(given) ? trim(given).length() : 0; }
    // case contractSaysNothing: error null
    int trimmed(@Nullable String given) { return trim(given).length(); }
    // case monotonic: ok
    int kept(Runnable work) { if (once == null) return 0; work.run(); return once.length(); }
    // case monotonicIsNotReset: error null
    void reset() { once = null; }
    // case ensuredThenRequired: ok
    int loaded() { load(); return width(); }
    // case requiredAndMissing: error null
    int unloaded() { return width(); }
    // case ensuredAndMissing: error null
    @EnsuresNonNull("text") void skip(boolean early) { if (!early) text = "x"; }
}
