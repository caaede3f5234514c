import java.io.IOException;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;
import java.util.stream.*;

class Test {
    interface Action<X extends Throwable> { void run() throws X; }
    interface Generic { <T> T apply(T value); }
    static <T> T same(T value) { return value; }
    static <T> T either(T one, T other) { return one; }
    static <T extends Comparable<T>> T largest(List<T> values) { return null; }
    static <E extends Enum<E>> E anyConstant() { return null; }
    static <X extends Throwable> void attempt(Action<X> action) throws X {}
    static <T> T make(Supplier<T> maker) { return maker.get(); }
    static void both(Integer one, Object other) {}
    static void both(Object one, Integer other) {}
    static String pick(long value) { return ""; }
    static int pick(Integer value) { return 0; }
    static char pick(int... values) { return 0; }
    static int apply(ToIntFunction<String> function) { return 0; }
    static String apply(Function<String, Integer> function) { return ""; }

    void overloads(ExecutorService pool) {
        String widened = pick(1);
        int boxed = pick(Integer.valueOf(1));
        char spread = pick(1, 2);
        both(1, 2); // error: ambiguous
        pick("text"); // error: no suitable method
        same(1, 2); // error: cannot be applied
        int primitive = apply((String it) -> it.length());
        int exact = apply(String::length);
        apply(it -> it.length()); // error: ambiguous
        Future<String> called = pool.submit(() -> "value");
        Future<?> run = pool.submit(() -> {});
        "text".charAt(
            "index"); // error: String cannot be converted to int
    }

    void generics(List<? extends Number> numbers, List<Object> objects, List raw, int[] ints) {
        long widened = same(1);
        List<Number> target = Arrays.asList(1, 2.0);
        List<String> wrong = Arrays.asList(1, 2); // error: no type for T
        Comparable<?> common = either(1, "text");
        largest(objects); // error: cannot be applied
        String erased = largest(raw); // error: Comparable
        Object recursive = anyConstant();
        numbers.add(1); // error: cannot be converted
        Test.<String>same(1); // error: cannot be converted
        Test.<Object>largest(objects); // error: not within the bounds
        Map<String, List<Integer>> nested = new HashMap<>(Map.of("a", new ArrayList<>(List.of(1))));
        Object notGeneric = new Object<>(); // error: '<>'
        Comparator<String> anonymous = new Comparator<>() {
            public int compare(String one, String other) { return 0; }
        };
        List<int[]> wrapped = Arrays.asList(ints);
    }

    void lambdas(List<String> names, boolean flag) {
        Object untargeted = () -> {}; // error: not a functional interface
        Runnable arity = it -> {}; // error: parameters
        Runnable value = () -> 1; // error: must not give a value
        Supplier<String> missing = () -> { }; // error: must return a value
        Supplier<String> endless = () -> { while (true) {} };
        Supplier<Byte> narrowed = () -> 1;
        Function<String, String> explicit = (Integer it) -> ""; // error: parameters
        Comparator<? super String> wildcard = (CharSequence one, CharSequence other) -> 0;
        Generic generic = it -> it; // error: generic method
        Function<Integer, Function<Integer, Integer>> curried = one -> other -> one + other;
        Supplier<Runnable> chosen = flag ? () -> () -> {} : null;
        long length = make(() -> names.size());
        Map<Integer, List<String>> grouped =
            names.stream().collect(Collectors.groupingBy(it -> it.length(), TreeMap::new, Collectors.mapping(it -> it.trim(), Collectors.toList())));
        names.sort(Comparator.comparing(String::length).thenComparing(Comparator.reverseOrder()));
        names.sort(Comparator.comparing(it -> it.length()).reversed()); // error: cannot find symbol
        names.stream().map(it -> it.nothing()).forEach(it -> {}); // error: cannot find symbol
        names.removeIf(it -> {
            return it; // error: String cannot be converted to boolean
        });
    }

    void thrown() {
        attempt(() -> {});
        attempt(() -> { try { throw new IOException(); } catch (IOException handled) {} });
        attempt(() -> { throw new IOException(); }); // error: unreported exception IOException
    }

    void references(List<String> names) {
        Function<String, Integer> parsed = Integer::parseInt;
        Function<Integer, String> ambiguous = Integer::toString; // error: both a static and an instance
        Supplier<Integer> noReceiver = String::length; // error: invalid method reference
        Supplier<String> result = names::size; // error: bad return type
        Supplier<String> unknown = names::nothing; // error: cannot find symbol
        Function<List<String>, String> raw = List::toString;
        BiFunction<List<String>, Integer, String> element = List::get;
        IntFunction<String[]> array = String[]::new;
        Supplier<List<String>> diamond = ArrayList::new;
        Supplier<Object> StringBuffer = StringBuffer::new;
        Supplier<List<String>> abstractly = List::new; // error: abstract
        Function<String, List<String>> spread = Arrays::asList;
        Generic generic = Test::same;
        Supplier<String> inherited = super::toString;
    }
}

class Corners<T> {
    interface Sink<U> {}
    interface Drain<U> extends Sink<U> {}
    interface Filter<U> {}
    static class Merger<U extends Comparable<U>> extends ArrayList<U> { Merger(List<U> part) {} }
    <S extends Sink<? super T>> S attach(S sink) { return sink; }
    <S extends Drain<? super T>> S attach(S drain) { return drain; }
    static <U> Filter<U> negated(Filter<? super U> filter) { return null; }
    static <U> Filter<Iterable<? extends U>> some(Filter<? super U> filter) { return null; }

    static <U> Filter<Iterable<? extends U>> none(Filter<? super U> filter) { return negated(some(filter)); }

    static void boundsAsSeenFromTheReceiver(Corners<String> corners, Drain<String> drain, Drain<Long> other) {
        corners.attach(drain);
        corners.attach(other); // error: no suitable method
    }

    List<?> anything() { return null; }

    static void resultsOfReferences(Optional<Corners<String>> corners) {
        var referred = corners.map(Corners::anything);
        var called = corners.map(it -> it.anything());
        Optional<List<?>> uncaptured = referred;
        var type = corners.map(Object::getClass);
        Optional<Class<?>> ofTheWrittenClass = type;
        Optional<List<?>> captured = called; // error: cannot be converted
    }

    static List<String> first(Function<String, List<String>> source) { return null; }
    static <U> List<U> later(Supplier<List<U>> source) { return null; }

    static void uncheckedResultsEraseTheCall(List raw) {
        first(it -> raw).get(0).length(); // error: cannot find symbol
        first(it -> { List<String> typed = raw; return typed; }).get(0).length();
        var erased = later(() -> raw);
        List<String> any = erased;
    }

    interface Part<P extends Part<P>> {}
    interface Whole<P extends Part<P>> {}
    static <P extends Part<P>> void build(Whole<P> whole) {}

    static <E extends Enum<E>, I extends Integer> void bounds(Whole<? extends Part<?>> whole, Class<E> type) {
        build(whole);
        E constant = E.valueOf(type, "" + I.MAX_VALUE);
        E.name(); // error: static context
    }

    static void uncheckedDiamond(List raw) {
        List<String> erased = new Merger<>(raw);
        new Merger<>(raw).get(0).compareTo(null); // error: cannot find symbol
    }

    static void note(Object any) {}
    static void note(CharSequence text) {}
    static void count(long number) {}
    static <T> T walk(Function<? super Integer, ? extends T> step) { return null; }
    static <T> T pass(T it) { return it; }

    static void theBodyOfAnImplicitLambdaChoosesNoOverload(boolean flag) {
        note(walk(n -> "text"));
        note(walk(n -> List.of(n))); // error: incompatible
        note((flag ? walk(n -> n) : "")); // error: incompatible
        note(pass(walk(n -> n))); // error: incompatible
        note(walk((Integer n) -> n));
        count(walk(n -> n));
        Object any = pass(walk(n -> n));
    }

    interface First { void run(); }
    interface Second { void run(); }
    static void on(CharSequence name, First action) {}
    static void on(String name, Second action) {}

    static void aSwitchMakesNoFunctionMoreSpecific(int n) {
        on("", n > 0 ? () -> {} : () -> {});
        on("", switch (n) { case 1 -> () -> {}; default -> () -> {}; }); // error: ambiguous
    }
}
