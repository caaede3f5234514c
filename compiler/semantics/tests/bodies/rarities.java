import java.util.*;
import java.util.function.*;

class Hider {
    private interface Secret { void run(); }
    static void take(Secret secret) {}
    static String describe(Object value) { return ""; }
    static void spread(Secret... secrets) {}
}

class Circular {
    Circular() { this(1); }
    Circular(int size) { this(); } // error: recursive constructor invocation
    Circular(long size) { this(); }
}

enum Linked {
    FIRST(Linked.LAST), // error: illegal forward reference
    LAST(null);
    Linked(Linked next) {}
}

abstract class Table<K extends Number> extends AbstractMap<K, String> {
    public String put(K key, String value) { return put(key, value); }
}

class Test<T> {
    static final boolean ALWAYS = true;
    interface Twice<U> { void put(U value); void put(String value); }
    interface Chain<A, C extends Chain<A, ?>> {}
    static class Holder { List<? extends Number> numbers; }
    static void shared() {}
    static <X extends Exception> void each(Iterable<X> all) throws X {}
    static <U> U cast(Class<U> type) { return null; }

    <A> void accepted(Holder holder, EnumMap raw, List<? extends Class<? extends Number>> types, Supplier<? extends Chain<A, ?>> chain) {
        holder.numbers = new ArrayList<Integer>();
        raw.put(new Object(), "");
        each((Iterable) raw);
        Number number = cast(types.get(0));
        Chain<A, ? extends Chain<A, ?>> bounded = chain.get();
        List<List<? super Object>> same = new ArrayList<List<Object>>();
        Function<String, String> endless = it -> { while (ALWAYS) {} };
    }

    interface Open { void open(); }
    interface Shut { void shut(); }
    interface Opened extends Open { default void open() {} }
    interface Loose { <X> Object apply(X value); }
    interface Tight { <Y> String apply(Y value); }
    interface Task<R, X extends Exception> { R run(String input) throws X; }
    static void choose(Loose function) {}
    static void choose(Tight function) {}
    static <R, X extends Exception> R perform(Task<R, X> task) throws X { return null; }

    void functions() {
        Object door = (Open & Shut & Opened) () -> {};
        Object both = (Open & Shut) () -> {}; // error: not a functional interface
        choose(Hider::describe);
    }

    void nestedThrows() throws java.io.IOException {
        perform(outer -> perform(inner -> inner.getBytes(outer)));
    }

    void rejected(Twice<String> twice, Object object, int number) {
        twice.put(""); // error: ambiguous
        Hider.take(() -> {}); // error: not accessible
        Hider.spread(); // error: not accessible
        Runnable parameterized = Test<String>::shared; // error: static method
        Supplier<Object> raw = ArrayList::<String>new; // error: raw class
        List<String> inferred = new ArrayList<>() {
            void extra() {} // error: must be private or override
        };
        switch (number) { default -> number + 1; } // error: not a statement
        first: second: while (true) continue first; // error: not the label of a loop
    }

    void scopes(Object object, boolean flag) {
        outer:
        while (flag) {
            while (!(object instanceof String text)) break outer;
            text.length();
        }
        skip: if (!(object instanceof String text)) break skip;
        text.length(); // error: cannot find symbol
        flag = flag ? object instanceof String twice : object instanceof Long twice; // error: already defined
    }

    static void locals(int captured) {
        class Local {
            static Object make() { return new Local(); } // error: static context
        }
    }
}
