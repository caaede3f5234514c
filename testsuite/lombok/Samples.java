import java.io.IOException;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.ReentrantLock;
import lombok.*;
import lombok.experimental.*;
import lombok.extern.java.Log;

/** Uses each annotation that jvouch models. It must print the same whether Lombok or jvouch has expanded it. */
@Log
public class Samples {
    @Data
    static class Bean {
        static int count;
        private boolean open, isReady;
        private Boolean boxed;
        private long wide = 1L << 40;
        private float ratio;
        private double share = -0.0;
        private char letter = 'a';
        private int[] flat = {1, 2};
        private String deep[][] = {{"x"}};
        private transient int skipped;
        private int $internal;
        private final String id;
        @NonNull private String name;
        @Setter(AccessLevel.NONE) @Getter(AccessLevel.PROTECTED) private int uRL;
        @Getter(lazy = true) private final int answer = 6 * 7;
        @Getter(lazy = true) private final String[] parts = {"p", null};
        private short custom;

        public int getCUSTOM() { return custom + 1; }
        public void setRatio(String... words) { ratio = words.length; }
        @Tolerate public void setWide(String text) { wide = text.length(); }
    }

    @Getter
    @ToString(callSuper = true, includeFieldNames = false, exclude = "hidden")
    @EqualsAndHashCode(callSuper = true, of = {"level"}, cacheStrategy = EqualsAndHashCode.CacheStrategy.LAZY)
    static class Special extends Bean {
        int level = 2, hidden;
        Special() { super("id", "name"); }
    }

    @Value
    @With
    @Builder(toBuilder = true)
    static class Pair<K extends Comparable<K>, V> {
        @NonNull K key;
        @NonFinal @PackagePrivate V value;
        @Builder.Default int weight = 3;
        int fixed = 9;
    }

    @Value(staticConstructor = "of")
    static class Point<T> {
        @ToString.Include(name = "a\"b", rank = -1) int x;
        @EqualsAndHashCode.Exclude @ToString.Exclude T tag;
        @ToString.Include @EqualsAndHashCode.Include(replaces = "x") int size() { return Math.abs(x); }
    }

    @ToString
    @Builder(builderMethodName = "start", buildMethodName = "done", setterPrefix = "with", access = AccessLevel.PROTECTED, toBuilder = true)
    static class Collected<T> {
        @Singular List<? extends T> entries;
        @Singular("tag") Set<String> tagSet;
        @Singular(ignoreNullCollections = true) NavigableSet<Integer> boxes;
        @Singular Map<String, T> children;
        @Singular SortedMap<String, ? super T> statuses;
        @Builder.ObtainVia(method = "twice") int plain = 5;
        int twice() { return 2 * plain; }
    }

    // Lombok's toBuilder does not compile for an Iterable.
    @ToString
    @Builder
    static class Mailing {
        @Singular Iterable<String> addresses;
    }

    @ToString
    @NoArgsConstructor(force = true)
    @RequiredArgsConstructor(staticName = "required", access = AccessLevel.PACKAGE)
    @AllArgsConstructor(onConstructor_ = @Deprecated)
    @Builder(builderClassName = "Maker")
    static class Made {
        final long serial;
        @Builder.Default int[] sizes = {4};
        boolean flag = true;

        static class Maker {
            private boolean flag = true;
            Maker serial(String digits) { serial = Long.parseLong(digits); return this; }
        }
    }

    @Builder
    @With
    record Range(@NonNull String unit, int low) {}

    record Named(@NonNull String name) {
        Named { name = name.trim(); }
    }

    @Getter
    @ToString
    @RequiredArgsConstructor
    @FieldDefaults(level = AccessLevel.PRIVATE, makeFinal = true)
    enum Unit {
        METRE(1), MILE(1609);
        int metres;
    }

    @ToString
    enum Bare { ONLY }

    @Data
    @Accessors(fluent = true, prefix = {"m", "_"})
    static class Fluent {
        int mCount, _size, maximum;
        @Accessors(fluent = false, makeFinal = true) boolean mActive;
        @Setter(onMethod_ = {@Deprecated}) @Getter(onMethod = @__(@Deprecated), value = AccessLevel.PACKAGE) static String mShared;
    }

    static class Outer<T> {
        @EqualsAndHashCode(onlyExplicitlyIncluded = true, doNotUseGetters = true)
        @ToString(onlyExplicitlyIncluded = true)
        class Inner {
            @EqualsAndHashCode.Include @Getter T kept;
            int ignored;
        }

        @Builder(builderMethodName = "joiner")
        String join(String left, int... right) throws IOException { return left + Arrays.toString(right); }
    }

    @UtilityClass
    class Helpers {
        int base = 10;
        <T> int plus(int n) { return base + n; }
    }

    static class Resource {
        final String name;
        @Builder
        Resource(@NonNull String name) { super(); this.name = name; }
        void close() { System.out.println("close " + name); }
        void release() { System.out.println("release " + name); }
    }

    static class Guarded {
        private final ReentrantLock lock = new ReentrantLock();
        @Synchronized boolean holds(@NonNull String a, @NonNull String b) { return Thread.holdsLock(this); }
        @Synchronized static int shared() { return 1; }
        @Locked("lock") boolean locked() { return lock.isLocked(); }
        int checked(@NonNull String a) { if (a == null) throw new IllegalStateException("own"); return 1; }
    }

    static class Shared {
        @Locked.Read int read() { return 1; }
        @Locked.Write void write() {}
    }

    static String cleans() {
        @Cleanup Resource first = Resource.builder().name("first").build();
        @Cleanup("release") val second = new Resource("second");
        @Cleanup Resource none = null;
        for (val each : List.of(first, second)) System.out.println(each.name);
        throw new IllegalStateException("thrown");
    }

    static void show(Callable<?> action) {
        try {
            System.out.println(action.call());
        } catch (Exception thrown) {
            System.out.println(thrown);
        }
    }

    public static void main(String[] arguments) {
        Bean bean = new Bean("id", "name"), other = new Bean("id", "name");
        show(() -> List.of(bean, bean.hashCode(), bean.equals(other), bean.equals(null), bean.equals(new Special())));
        other.setReady(true);
        other.setWide("abc");
        show(() -> List.of(other, other.hashCode(), other.isReady(), other.equals(bean), new Special(), new Special().hashCode()));
        show(() -> new Bean("id", null));
        show(() -> { bean.setName(null); return bean; });

        Pair<String, int[]> pair = Pair.<String, int[]>builder().key("k").build();
        show(() -> List.of(pair, pair.hashCode(), pair.withWeight(3) == pair, pair.withKey("j"), pair.toBuilder().weight(1)));
        show(() -> Pair.builder().build());
        show(() -> pair.withKey(null));
        show(() -> List.of(Point.of(-1, "t"), Point.of(-1, "t").equals(Point.of(1, "u")), Point.of(-4, 0).hashCode()));

        for (int count = 0; count < 3; count++) {
            var builder = Collected.<Integer>start().withBoxes(null).withPlain(count);
            for (int n = count; n > 0; n--) builder.withEntry(n).withTag("t" + n).withBox(n).withChild("c" + n, n).withStatus("s" + n, n);
            Collected<Integer> built = builder.done();
            show(() -> List.of(builder, built, built.toBuilder().clearTagSet().clearStatuses().done()));
            show(() -> List.of(built.entries.getClass(), built.tagSet.getClass(), built.boxes.getClass(), built.children.getClass()));
        }
        show(() -> Collected.start().withChildren(null));
        show(() -> Mailing.builder().address("a").addresses(List.of("b", "c")).build());

        show(() -> List.of(new Made(), Made.required(7), Made.builder().serial("12").build(), Made.builder().sizes(null)));
        show(() -> List.of(Range.builder().unit("m").build().withLow(2), new Named(" n ")));
        show(() -> new Range(null, 0));
        show(() -> new Named(null));
        show(() -> List.of(Unit.MILE, Unit.MILE.getMetres(), Bare.ONLY, new Fluent().count(1).size(2), new Fluent().isActive()));
        Outer<String> outer = new Outer<>();
        show(() -> List.of(outer.new Inner(), outer.new Inner().equals(outer.new Inner()), outer.joiner().left("l").build()));
        show(() -> List.of(Helpers.plus(1), log.getName(), new Guarded().holds("", ""), new Guarded().locked(), new Shared().read()));
        show(() -> new Guarded().holds(null, null));
        show(() -> new Guarded().checked(null));
        show(Samples::cleans);
        show(() -> new Object() { @Getter private int inside = 4; }.getInside());
        configured.Configured.show();
    }
}
