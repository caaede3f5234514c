import java.lang.annotation.*;
import java.util.*;

// Records, sealed classes, switch expressions and the patterns of instanceof.
public class Data {
    @Target({ElementType.RECORD_COMPONENT, ElementType.METHOD}) @interface Part {}
    @Target({ElementType.TYPE_USE, ElementType.PARAMETER, ElementType.FIELD}) @interface Use {}
    sealed interface Shape permits Square, Circle, Open {}
    record Square(@Part int side, @Use List<@Use String> names) implements Shape {}
    @SuppressWarnings("all")
    record Circle(double... radii) implements Shape {
        static int made;
        Circle {
            made++;
        }
        Circle(int radius) { this(new double[] {radius}); }
        public String toString() { return "circle"; }
    }
    non-sealed interface Open extends Shape { private int hidden() { Runnable run = this::hidden; return 1; } }
    enum Level { LOW, HIGH { } }
    static Object shared;
    boolean isText = shared instanceof String text && text.isEmpty();

    int yields(int key, String text, Level level, Thread.State state) {
        long total = key + Math.max(key, switch (key) {
            case 1, 2 -> { try { yield Integer.parseInt(text); } catch (RuntimeException e) { yield -1; } finally { key++; } }
            default -> throw new IllegalStateException();
        });
        if (switch (text) { case "a" -> key > 0; case "b" -> true; default -> { yield text.isEmpty(); } }) total++;
        var made = new StringBuilder(switch (level) { case LOW -> "low"; case HIGH -> { synchronized (this) { yield "high"; } } });
        switch (state) {
            case NEW -> made.append(1);
            case BLOCKED -> { int inner = 1; made.append(inner); }
            default -> throw new AssertionError();
        }
        Object either = switch (key) { case 0: yield 1; case 1: key++; default: yield "many"; };
        return (int) total + switch (state) {
            case NEW, RUNNABLE, BLOCKED -> 1;
            case WAITING, TIMED_WAITING, TERMINATED -> 2;
        };
    }

    int patterns(Object value, List<Object> all) throws Exception {
        if (!(value instanceof String text)) return 0;
        while (!(all.get(0) instanceof Integer number)) all.remove(0);
        boolean alone = value instanceof Long unused;
        if (shared instanceof Square square && square.side() > 0) return 1;
        else if (shared instanceof Circle circle) return circle.radii().length;
        record Pair<T>(T first, T second) {}
        AutoCloseable resource = () -> { if (all.get(1) instanceof String inner) switch (inner) { case "": } };
        try (resource) { return new Pair<>(text, """
            block""").first().length() + (value instanceof Character letter ? letter : number); }
    }
}
