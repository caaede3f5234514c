import java.io.*;
import java.util.*;

// case closeAddsToOldException: error frame
// If `close` throws too, the `try` adds that to the first exception, which is a write.
class Suppressing {
    static class Resource implements AutoCloseable {
        public void close() { throw new IllegalStateException(); }
    }

    //@ assignable \nothing;
    static void run(RuntimeException failure) {
        try (Resource r = new Resource()) { throw failure; } catch (RuntimeException e) { }
    }
}

// case closeAddsToNewException: ok
class SuppressingOwn {
    //@ assignable \nothing;
    static void run() {
        try (Suppressing.Resource r = new Suppressing.Resource()) {
            throw new IllegalArgumentException();
        } catch (RuntimeException e) { }
    }
}

// case readsWithFrame: ok
class Reading {
    int count;

    //@ assignable count;
    void run(String text) throws IOException {
        try (StringReader reader = new StringReader(text)) { count = reader.read(); }
    }
}

// case staleElement: error exception
// A list hashes its elements, and a `subList` throws once its list has changed.
class StaleElement {
    //@ normal_behavior requires true;
    static int run() {
        List<Integer> all = new ArrayList<>();
        List<List<Integer>> parts = List.of(all.subList(0, 0));
        all.add(1);
        return parts.hashCode();
    }
}

// case countsElements: ok
class CountedElements {
    //@ normal_behavior requires true;
    static int run() {
        List<Integer> all = new ArrayList<>();
        List<List<Integer>> parts = List.of(all.subList(0, 0));
        all.add(1);
        return parts.size();
    }
}

// case wrappedText: error exception
// A buffer keeps its limit when the builder that it wraps shrinks.
class WrappedText {
    //@ normal_behavior requires true;
    static boolean run() {
        StringBuilder text = new StringBuilder("abc");
        CharSequence wrapped = java.nio.CharBuffer.wrap(text);
        text.setLength(1);
        return "a".contains(wrapped);
    }
}

// case plainText: ok
class PlainText {
    //@ normal_behavior requires true;
    static boolean run() {
        StringBuilder text = new StringBuilder("abc");
        text.setLength(1);
        return "a".contains(text);
    }
}

// case overriderNoticesNull: error postcondition
// A sort may give null to `compareTo`, and an overrider of a method that it calls can tell.
class Ranked implements Comparable<Ranked> {
    int rank(/*@ nullable @*/ Ranked other) { return 0; }

    //@ ensures \result == 0;
    public int compareTo(Ranked other) { return rank(other); }
}

class NullLast extends Ranked {
    @Override int rank(/*@ nullable @*/ Ranked other) { return other == null ? -1 : 0; }
}

// case initializerMakesNoInstance: ok
// An invariant may read a static table that is filled before any instance is made.
class Registry {
    private static final Map<Integer, Integer> TABLE;

    static {
        TABLE = new HashMap<>();
        Objects.requireNonNullElseGet(-2, () -> 1);
    }

    //@ invariant TABLE != null;
    Registry() { }

    static Registry make() { return new Registry(); }
}
