import java.util.AbstractList;
import java.util.List;
import java.util.function.IntSupplier;

/** Code that probes could upset. */
public class Odd {
    enum Mode { ON, OFF; private int uses; int use() { return ++uses; } }

    record Span(int from, int to) {
        Span { if (from > to) throw new IllegalArgumentException(); }
    }

    interface Sized {
        default int twice(int[] items) { int n = 0; for (int item : items) n += item; return 2 * n; }
    }

    static final class Loud extends AbstractList<String> implements Sized {
        @Override public String get(int index) { return "x"; }
        @Override public int size() { System.out.println("size"); return 1; }
    }

    private final List<String> names;
    private final long total;
    private Mode mode;
    private double share = Double.NaN;

    Odd(List<String> names, long total) {
        this.names = names;
        this.total = total;
        if (total < 0) return;
        mode = Mode.ON;
    }

    Odd() {
        this(null, Long.MIN_VALUE);
        throw new IllegalStateException("never made");
    }

    <T> IntSupplier first(T[] items, int from) {
        for (; from < items.length; from++) {
            int found = from;
            if (items[from] != null) return () -> { return found; };
            else if (from > 9) return null;
        }
        try { return () -> -1; } finally { share = 0.5; }
    }

    byte small(int n) { while (true) if (n-- < 0) return 1; }

    public static void main(String[] arguments) {
        Odd odd = new Odd(new Loud(), Long.MAX_VALUE);
        System.out.println(odd.first(new String[] {null, "a"}, 0).getAsInt() + " " + odd.small(3) + " " + Mode.OFF.use());
        System.out.println(new Span(1, 2) + " " + new Loud().twice(new int[] {4}) + " " + new Odd(null, -1).mode);
        System.out.println(Odd.class.getDeclaredMethods().length + " " + Odd.class.getDeclaredClasses().length);
        try {
            new Odd();
        } catch (IllegalStateException thrown) {
            System.out.println(List.of(thrown.getStackTrace()));
        }
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println(odd.small(7))));
        System.out.println(new Thread().getName());
    }
}
