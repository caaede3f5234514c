package demo;

/** Everyday code with no specs. */
public class Basics {
    static int clamp(int value, int low, int high) {
        if (low > high) {
            throw new IllegalArgumentException("empty range");
        }
        if (value < low) {
            return low;
        }
        return value > high ? high : value;
    }

    static int share(int total, int heads) {
        return total / heads;
    }

    static boolean isEmpty(int[] items) {
        return items == null || items.length == 0;
    }

    static int firstOr(int[] items, int fallback) {
        return isEmpty(items) ? fallback : items[0];
    }

    static int indexOf(int[] items, int wanted) {
        for (int i = 0; i < items.length; i++) {
            if (items[i] == wanted) {
                return i;
            }
        }
        return -1;
    }

    static boolean allPositive(int[] items) {
        for (int item : items) {
            if (item <= 0) {
                return false;
            }
        }
        return true;
    }

    static int largest(int[] items) {
        int best = items[0];
        for (int i = 1; i < items.length; i++) {
            if (items[i] > best) {
                best = items[i];
            }
        }
        return best;
    }

    static int[] filled(int length, int value) {
        int[] made = new int[length];
        for (int i = 0; i < length; i++) {
            made[i] = value;
        }
        return made;
    }

    static void swap(int[] items, int a, int b) {
        int kept = items[a];
        items[a] = items[b];
        items[b] = kept;
    }

    static int depth(int n) {
        return n <= 0 ? 0 : depth(n / 2);
    }

    static char last(String text) {
        return text.charAt(text.length() - 1);
    }

    static final class Stack {
        private final int[] items = new int[8];
        private int size;

        boolean push(int item) {
            if (size == items.length) {
                return false;
            }
            items[size++] = item;
            return true;
        }

        void clear() {
            size = 0;
        }
    }
}
