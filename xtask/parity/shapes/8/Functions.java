import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.util.*;
import java.util.function.*;

// Lambdas, method references and bridges.
public class Functions {
    interface Marker {}
    interface Source { Object get(); }
    interface Texts { String get(); }
    interface Both extends Source, Texts {}
    interface Kept<T> extends Supplier<T>, Serializable {}
    interface Narrow extends Supplier<String> { String get(); }
    static class Hidden { public void shown() {} public Comparable<?> value() { return 1; } }
    public static class Exposed extends Hidden { @Deprecated public String value() { return ""; } }
    static class Plain { public String get() { return ""; } }
    static class Adapted extends Plain implements Supplier<String> {}
    abstract static class Many<T> { abstract T join(T[] parts); }
    static class Joined extends Many<String> { String join(final String... parts) { return ""; } }

    static Kept<String> shared = () -> "static";
    Kept<String> own = () -> "own";
    IntFunction<int[]> arrays = int[]::new;
    static { Kept<String> inBlock = () -> "block"; Function<int[], int[]> copy = int[]::clone; }
    { Kept<String> inBlock = () -> toString(); Supplier<String> parent = super::toString; }

    private String secret() { return ""; }

    <T extends Object & Comparable<T> & Runnable> void use(T value, List<? extends T> all, long size) throws Throwable {
        Runnable marked = (Runnable & Marker) () -> value.run();
        Both both = () -> "both";
        Kept<Object> kept = () -> all.size() + size + secret();
        Kept<List<T>> made = ArrayList::new;
        Kept<String> bound = this::secret;
        Runnable direct = value::run;
        all.forEach(Runnable::run);
        BiFunction<String, String, List<String>> packed = Arrays::asList;
        ToIntFunction<StringBuilder> length = StringBuilder::length;
        Function<List<T>, String> shown = List::toString;
        Supplier<Supplier<Long>> nested = () -> () -> { for (T each : all) each.run(); return size; };
        MethodHandle handle = null;
        handle.invoke(1, null, value);
        long result = (long) handle.invokeExact((String) handle.invoke());
        Object plain = handle.invoke(new Object[0]);
    }
}
