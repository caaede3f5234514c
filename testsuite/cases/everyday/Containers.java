// Small generic containers, as people write them.
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

// case ringBuffer: ok
final class Ring {
    private final int[] slots;
    private int start;
    private int size;

    //@ invariant slots.length > 0 && slots.length <= 1000000;
    //@ invariant 0 <= start < slots.length && 0 <= size <= slots.length;

    //@ requires 0 < capacity <= 1000000;
    //@ ensures size() == 0 && capacity() == capacity;
    Ring(int capacity) {
        slots = new int[capacity];
    }

    //@ ensures \result == size;
    /*@ pure @*/ int size() {
        return size;
    }

    //@ ensures \result == slots.length;
    /*@ pure @*/ int capacity() {
        return slots.length;
    }

    //@ requires size() < capacity();
    //@ ensures size() == \old(size()) + 1;
    void put(int value) {
        slots[(start + size) % slots.length] = value;
        size++;
    }

    //@ requires size() > 0;
    //@ ensures size() == \old(size()) - 1;
    int take() {
        int value = slots[start];
        start = (start + 1) % slots.length;
        size--;
        return value;
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder("[");
        for (int i = 0; i < size; i++) {
            text.append(slots[(start + i) % slots.length]).append(' ');
        }
        return text.append(']').toString();
    }

    static int sumOfThree() {
        Ring ring = new Ring(4);
        for (int i = 0; i < 3; i++) {
            ring.put(i);
        }
        System.out.println("ring " + ring);
        return ring.take() + ring.take() + ring.take();
    }
}

// case growingStack: ok
final class GrowingStack<T> {
    private Object[] items = new Object[4];
    private int size;

    //@ invariant 0 <= size <= items.length && items.length > 0;

    //@ ensures size == 0;
    GrowingStack() { }

    //@ requires size < 1000000;
    //@ ensures size == \old(size) + 1 && items[size - 1] == item;
    void push(T item) {
        if (size == items.length) {
            items = Arrays.copyOf(items, 2 * size);
        }
        items[size++] = item;
    }

    //@ requires size > 0;
    //@ ensures size == \old(size) - 1 && \result == \old(items[size - 1]);
    @SuppressWarnings("unchecked")
    /*@ nullable @*/ T pop() {
        T item = (T) items[--size];
        items[size] = null;
        return item;
    }

    static int lengthOfPushed(String word) {
        GrowingStack<String> stack = new GrowingStack<>();
        stack.push(word);
        return stack.pop().length();
    }
}

// case classOverLibraryCollections: ok
final class Inventory {
    private final List<String> names = new ArrayList<>();
    private final Map<String, Integer> counts = new HashMap<>();
    private int total;

    //@ invariant total >= 0 && total == names.size();

    //@ requires total < 1000;
    //@ ensures total == \old(total) + 1;
    void add(String name) {
        names.add(name);
        Integer count = counts.get(name);
        counts.put(name, count == null ? 1 : count + 1);
        total++;
    }

    //@ ensures \result >= 0;
    int longestName() {
        int longest = 0;
        for (String name : names) {
            if (name != null) {
                longest = Math.max(longest, name.length());
            }
        }
        return longest;
    }

    //@ requires total > 0;
    /*@ nullable @*/ String last() {
        return names.get(total - 1);
    }
}

// case builderReturnsItself: ok
final class Request {
    private String path = "/";
    private int retries = 1;

    //@ invariant retries > 0;

    //@ ensures \result == this && this.path == path;
    Request path(String path) {
        this.path = path;
        return this;
    }

    //@ ensures \result == this && this.retries == retries;
    //@ signals_only IllegalArgumentException;
    Request retries(int retries) {
        if (retries <= 0) {
            throw new IllegalArgumentException("retries: " + retries);
        }
        this.retries = retries;
        return this;
    }

    //@ ensures \result > 0;
    static int budget() {
        return 600 / new Request().path("/a").retries(3).retries;
    }
}

// case pureMethodUsesScratchObjects: ok
final class Scratch {
    static final class Tally {
        private int[] counts = new int[2];

        void add() {
            counts[0]++;
        }
    }

    static /*@ pure @*/ String describe(int n) {
        Tally tally = new Tally();
        tally.add();
        List<Integer> seen = new ArrayList<>();
        seen.add(n);
        return new StringBuilder().append(seen.size()).toString();
    }
}

// case enumWithFields: ok
enum Coin {
    PENNY(1), DIME(10);

    private final int cents;

    //@ invariant cents > 0;

    //@ requires cents > 0;
    Coin(int cents) {
        this.cents = cents;
    }

    //@ ensures \result >= 0;
    int fitsInto(int total) {
        return total < 0 ? 0 : total / cents;
    }

    //@ ensures \result >= 0;
    static int count() {
        int count = 0;
        for (Coin coin : values()) {
            count = coin.fitsInto(100);
        }
        return count;
    }

    //@ ensures \result == 1;
    static int dimeOrdinal() {
        return DIME.ordinal();
    }
}

// case singletonAndConstants: ok
final class Settings {
    static final Settings DEFAULT = new Settings("default");
    static final int[] SIZES = {1, 2, 4};
    private static final String PREFIX = "app.";

    final String name;

    Settings(String name) {
        this.name = PREFIX + name;
    }

    //@ ensures \result >= 0;
    static int defaultLength() {
        return DEFAULT.name.length();
    }

    //@ ensures true;
    static int largestSize() {
        return SIZES[2];
    }
}
