// flags: --verify=null
// libraries: org.jspecify:jspecify:1.0.0
// Nullness follows type arguments, bounds, wildcards, arrays, overriders, lambdas and inference.
import java.util.*;
import java.util.function.*;
import org.jspecify.annotations.*;

@NullMarked
class Generics {
    static class Box<T extends @Nullable Object> {
        private final T value;
        Box(T value) { this.value = value; }
        T get() { return value; }
    }
    static class Strict<T> { }
    static <T extends @Nullable Object> T same(T value) { return value; }
    static @Nullable String find(String key) { return key.isEmpty() ? null : key; }

    // case nonNullArgument: ok
    int open(Box<String> box) { return box.get().length(); }
    // case nullableArgument: error null
    int openAny(Box<@Nullable String> box) { return box.get().length(); }
    // case argumentsAreInvariant: error null
    Box<@Nullable String> widened(Box<String> box) { return box; }
    // case wildcardWidens: ok
    Box<? extends @Nullable String> viewed(Box<String> box) { return box; }
    // case outOfBounds: error null
    void bounded(Strict<@Nullable String> strict) { }
    // case parametricValue: error null
    <T extends @Nullable Object> int hash(T value) { return value.hashCode(); }
    // case nullForAVariable: error null
    <T extends @Nullable Object> T none() { return null; }
    // case inferredNonNull: ok
    int inferred(String text) { return same(text).length() + new Box<>(text).get().length(); }
    // case inferredNullable: error null
    int inferredAny(@Nullable String text) { var box = new Box<>(text); return box.get().length(); }
    // case inferredFromTheTarget: ok
    List<@Nullable String> padded() { List<@Nullable String> row = new ArrayList<>(); row.add(null); return row; }
    // case lambdaReturnsNull: error null
    Supplier<String> supplier() { return () -> null; }
    // case lambdaMayReturnNull: ok
    Supplier<@Nullable String> supplierOfAny() { return () -> null; }
    // case nullInAStream: error null
    long lengths(List<String> keys) { return keys.stream().map(Generics::find).map(String::length).count(); }
    // case filteredStream: ok
    long found(List<String> keys) { return keys.stream().map(Generics::find).filter(Objects::nonNull).map(String::length).count(); }
    // case optionalTakesNull: ok
    int optional(Optional<String> key) { return key.map(Generics::find).orElse("").length(); }
    // case orElseNull: error null
    int optionalOrNull(Optional<String> key) { return key.orElse(null).length(); }
    // case computedValue: ok
    void grouped(Map<String, List<String>> groups) { groups.computeIfAbsent("x", key -> new ArrayList<>()).add("y"); }
    // case emptyQueue: error null
    int polled(Queue<String> queue) { return queue.poll().length(); }
    // case filledArray: ok
    String[] filled(int n) { String[] all = new String[n]; for (int i = 0; i < n; i++) all[i] = "x"; return all; }
    // case halfFilledArray: error null
    String[] half(int n) { String[] all = new String[n]; for (int i = 1; i < n; i++) all[i] = "x"; return all; }
    // case fillingThatSkips: error null
    String[] skips(int n) { String[] all = new String[n]; for (int i = 0; i < n; i++) { if (i == 2) continue; all[i] = "x"; } return all; }
    // case fillingThatStops: error null
    String[] stops(int n) { String[] all = new String[n]; for (int i = 0; i < n; i++) { all[i] = "x"; if (i == 2) break; } return all; }
    // case fillingToAnotherBound: error null
    String[] other(int n, int m) { String[] all = new String[n]; for (int i = 0; i < m; i++) all[i] = "x"; return all; }
    // case nullElement: error null
    void stored(String[] all) { all[0] = null; }
    // case capturedByAClass: error null
    Runnable later(@Nullable String text) { return new Runnable() { public void run() { text.length(); } }; }
    // case checkedBeforeCapture: ok
    @Nullable Runnable checked(@Nullable String text) {
        return text == null ? null : new Runnable() { public void run() { text.length(); } };
    }

    interface Source { String next(@Nullable String hint); }
    // case overriderGivesNull: error null
    interface Lossy extends Source { @Nullable String next(@Nullable String hint); }
    // case overriderRefusesNull: error null
    interface Picky extends Source { String next(String hint); }
    // case overriderByArgument: ok
    interface Maybe extends Supplier<@Nullable String> { @Nullable String get(); }
}
