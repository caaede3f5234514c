import java.lang.reflect.InvocationTargetException;

/** What the random methods of T use. Each method but the last is short enough to be read from the class file. */
class Support {
    static int trace, si;
    static long sl;
    static boolean sz;
    static byte sy;
    static Integer boxed;
    static String text;
    static Object o;
    static Node n;
    static int[] ints;
    static boolean[] flags;
    static Object[] objects;

    record Pair(Object first, int second) {}

    static class Node implements AutoCloseable {
        int i;
        long l;
        short s;
        boolean z;
        Node next;

        Node(int i, Node next) { this.i = t(i); this.next = next; }
        int get() { return i++; }
        @Override public String toString() { return t(i) == 1 ? null : "n" + i; }
        @Override public void close() { if (t(i) == 2) throw new IllegalStateException(); }
    }

    static class Leaf extends Node {
        Leaf(int i) { super(i + 1, null); }
        @Override int get() { return super.get() - si; }
    }

    /** Records when it ran, and changes what other operands read. */
    static int t(int x) { trace = trace * 31 + x; si++; sz = !sz; return x; }
    static Node node(int x) { n = n == null ? new Leaf(x) : n.next; return n; }
    static int[] swap(int x) { int[] old = ints; ints = new int[] {t(x), 5, 6}; return old; }
    static int sum(int x, long y, boolean z, byte b) { return t(z ? x : (int) y + b); }
    static <X> X same(X x) { t(7); return x; }
    static boolean forget() { o = null; return sz; }

    static void reset(int k) {
        trace = 0; si = k; sl = -k; sz = k > 1; sy = (byte) (125 + k);
        boxed = k == 4 ? null : (Integer) k;
        text = k == 2 ? null : k == 1 ? "Aa" : "BB";
        n = new Node(k, new Node(2, k == 0 ? null : new Leaf(k)));
        resetObjects(k);
    }

    static void resetObjects(int k) {
        ints = k == 5 ? null : new int[] {k, -1, 3};
        flags = new boolean[] {true, false};
        objects = k % 2 == 0 ? new Object[2] : new Node[2];
        o = switch (k) { case 0 -> null; case 1 -> boxed; case 2 -> n; case 3 -> new Pair(n, k); default -> new Pair(k, 1); };
    }

    static long state() {
        long heap = n == null ? 0 : n.i + 3 * n.l + 5 * n.s + (n.z ? 7 : 0);
        heap = heap * 31 + (ints == null ? 0 : ints[0] + 3 * ints[1] + 5 * ints[2]);
        return heap * 31 + statics() + (flags[0] ? 2 : 0) + (flags[1] ? 4 : 0) + (objects[0] == null ? 8 : 0);
    }

    static long statics() {
        return ((((long) trace * 31 + si) * 31 + sl) * 31 + sy) * 31 + (boxed == null ? 9 : boxed) + (sz ? 1 : 0)
            + ("" + text).hashCode();
    }

    /** Prints how each of the first methods of T ends on each row of arguments, and the state that it leaves. */
    static void report(int count, Object[][] rows) throws ReflectiveOperationException {
        StringBuilder out = new StringBuilder();
        for (int m = 0; m < count; m++) {
            var method = Class.forName("T").getDeclaredMethod("m" + m,
                int.class, long.class, boolean.class, float.class, double.class, byte.class, char.class);
            for (int k = 0; k < rows.length; k++) {
                reset(k);
                try {
                    out.append(method.invoke(null, rows[k]));
                } catch (InvocationTargetException e) {
                    out.append(e.getCause().getClass().getName().replace('.', '/'));
                }
                out.append(' ').append(state()).append('\n');
            }
        }
        System.out.print(out);
    }
}
