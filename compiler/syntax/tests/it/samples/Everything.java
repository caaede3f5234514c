@Deprecated package shop.orders;

import module java.base;
import static java.lang.Math.*;
import java.util.List;

sealed interface Shape permits Circle, Box {}

record Circle(@Unit("m") double radius, int... tags) implements Shape {
    Circle {
        assert radius >= 0x1.8p-3 : "small";
    }
}

non-sealed class Box<T extends Comparable<? super T> & Cloneable> implements Shape {
    static final long MASK = 0b1010L >>> 2, LEAST = -9223372036854775808L;
    int @Unit [] sizes[] = {{1, 2,}, {}};

    <U> Box(Box<T> this, U seed) throws Exception {
        var _ = seed;
        <U>super();
    }

    enum Side { LEFT { int sign() { return -1; } }, RIGHT(1), ; int sign() { return '\u0031'; } }

    @interface Unit { String[] value() default {"m"}; }

    synchronized Object all(Object shape, List<List<int[]>> rows) {
        outer:
        for (int i = 0, j = 9; i < j >> 1; i++, j >>= 1) {
            for (final var row : rows) if (row == null) continue outer; else break;
        }
        try (var in = open(); this.out) {
            do i--; while (!(shape instanceof Circle(var r, _) && r > 0));
        } catch (final IllegalStateException | Error e) {
            throw e;
        } finally {
            Runnable task = (Runnable & Cloneable) () -> {};
        }
        map(int[]::new, List<String>::size, super::hashCode, (a, b) -> a < b, Box.this.<T>pick(), int[].class);
        return switch (shape) {
            case Box<?> box when box.isEmpty -> (int) -1.5e3f;
            case null, default -> {
                yield new Box<>(rows) { } == box.new Lid() ? new int[3][] : """
                    text \
                    block""";
            }
        };
    }
}
