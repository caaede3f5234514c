import java.util.*;

// Private and protected members that other classes use, captured variables, and enclosing instances.
public class Nesting extends AbstractList<String> {
    private int count;
    private long wide;
    private byte small;
    private Integer boxed = 0;
    private static String text = "";
    private static final int LIMIT = 3;
    private final int fixed = 4;
    private Nesting(int count) throws Exception { this.count = count; }
    public Nesting() {}
    private void touch() throws Exception {}
    private static <T> T same(T value) { return value; }
    public String get(int index) { return text; }
    public int size() { return count; }

    class Inner {
        private Inner() {}
        int use(Nesting other) throws Exception {
            count++; --count; wide += 2; wide <<= 3; small *= 1.5; other.count ^= other.wide > 0 ? 1 : 2;
            boxed++; other.boxed += 2; text += count; other.count = LIMIT + other.fixed + fixed;
            touch();
            modCount++;
            removeRange(0, modCount);
            Runnable later = () -> removeRange(1, 2);
            java.util.function.BiConsumer<Integer, Integer> reference = Nesting.this::removeRange;
            return same("a").length() + new Nesting(1).size() + Nesting.super.hashCode();
        }
        class Deeper { int use() { return count + new Inner().hashCode(); } }
    }

    static class Outside extends Inner {
        Outside(Nesting outer) { outer.super(); }
    }

    Object capture(int first, final String second) {
        final int constant = 5;
        class Local {
            int sum = first + constant;
            private Local() { this(second.length()); }
            Local(int start) { Runnable run = () -> System.out.println(first + start + count); }
            class Member { int use() { return first; } }
            Local again() { return new Local() { int more() { return first + second.length(); } }; }
        }
        class Child extends Local { Child() { super(first); } }
        java.util.function.Supplier<Local> make = Local::new;
        new Nesting().new Inner() {};
        return Arrays.asList(new Child().new Member(), new Object() {}).indexOf(new Object() { int n = first; });
    }

    class Early extends Thread {
        Early(int value) { super(new Runnable() { public void run() { count = value; } }); }
        Early() { super(() -> count++); }
    }

    enum Kind {
        PLAIN,
        @Deprecated
        SPECIAL(1) { int weight() { return hidden + 1; } };
        private static int hidden;
        Kind(int... unused) {}
        int weight() { return 0; }
    }
    enum Empty {}

    interface Checked { default void check(int value) { assert value > 0 : value; } }
    interface AlsoChecked { static void check(Object value) { assert value != null; } }
    strictfp static class Strict { double half(double value) { Runnable run = () -> {}; return value / 2; } }
}
