package jvouch.tester;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;

/** The decisions that make one input. Each is a number, and simplest at 0, so an input shrinks as its numbers do. */
final class Choices {
    private static final long[] EXTREMES = {
        Integer.MIN_VALUE, Integer.MAX_VALUE, Integer.MIN_VALUE + 1, Integer.MAX_VALUE - 1, 1 << 30, 46341, 65536, 128, 256,
    };

    final List<Long> made = new ArrayList<>();
    private final List<Long> script;
    private final Random random;
    private final List<Long> constants;
    private final boolean allowsLarge;
    private final List<Long> numbers = new ArrayList<>();

    Choices(Random random, List<Long> constants, boolean allowsLarge) {
        this.script = null;
        this.random = random;
        this.constants = constants;
        this.allowsLarge = allowsLarge;
    }

    Choices(List<Long> script) {
        this.script = script;
        this.random = null;
        this.constants = null;
        this.allowsLarge = true;
    }

    private long next(LongSupplier fresh) {
        long choice = script == null ? fresh.getAsLong() : made.size() < script.size() ? script.get(made.size()) : 0;
        made.add(choice);
        return choice;
    }

    int below(int end) {
        return (int) Math.floorMod(next(() -> random.nextInt(end)), (long) end);
    }

    boolean chance(int percent) {
        return next(() -> random.nextInt(100) < percent ? 1 : 0) != 0;
    }

    <T> T oneOf(List<T> all) {
        return all.get(below(all.size()));
    }

    long number(boolean isLong) {
        long number = next(() -> isLong ? draw(true) : (int) draw(false));
        numbers.add(number);
        return number;
    }

    private long draw(boolean isLong) {
        int kind = random.nextInt(allowsLarge ? 20 : 16);
        if (kind < 3 && !numbers.isEmpty()) {
            return numbers.get(random.nextInt(numbers.size())) + (kind == 0 ? random.nextInt(3) - 1 : 0);
        }
        if (kind >= 3 && kind < 6 && !constants.isEmpty()) {
            long constant = constants.get(random.nextInt(constants.size())) + random.nextInt(3) - 1;
            return allowsLarge || Math.abs(constant) < 10_000 ? constant : 0;
        }
        return switch (kind) {
            case 6, 7 -> -1 - random.nextInt(4);
            case 8 -> random.nextInt(200) - 60;
            case 16 -> random.nextLong();
            case 17 -> !isLong ? Integer.MIN_VALUE : random.nextBoolean() ? Long.MIN_VALUE : Long.MAX_VALUE;
            case 18, 19 -> EXTREMES[random.nextInt(EXTREMES.length)];
            default -> random.nextInt(5);
        };
    }
}
