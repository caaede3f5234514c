final class Shapes {
    interface Shape {}

    static final class Dot implements Shape {}

    static final class Line implements Shape {}

    private int total;

    void addAll(int[] items) {
        for (int item : items) {
            total += item > 0 ? 1 : 0;
        }
    }

    static Shape of(int points) {
        return points == 1 ? new Dot() : new Line();
    }

    static int find(int[] items, int wanted, int from) {
        for (int i = from < 0 ? 0 : from; i < items.length; i++) {
            if (items[i] == wanted) {
                return i;
            }
        }
        return -1;
    }

    static boolean has(int[] items, int wanted) {
        return items != null && find(items, wanted, 0) >= 0;
    }

    static boolean share(int[] a, int[] b) {
        for (int i = 0; i < a.length; i++) {
            for (int j = 0; j < b.length; j++) {
                if (a[i] == b[j]) {
                    return true;
                }
            }
        }
        return false;
    }

    static boolean ascends(int[] items) {
        int previous = items[0];
        for (int i = 1; i < items.length; i++) {
            if (previous > items[i]) {
                return false;
            }
            previous = items[i];
        }
        return true;
    }

    static void reverse(int[] items) {
        for (int low = 0, high = items.length - 1; low < high; low++, high--) {
            int kept = items[low];
            items[low] = items[high];
            items[high] = kept;
        }
    }

    static String digits(String text) {
        StringBuilder kept = new StringBuilder();
        for (char letter : text.toCharArray()) {
            if (Character.isDigit(letter)) {
                kept.append(letter);
            }
        }
        return kept.toString();
    }

    static String bracketed(String text, char mark) {
        return new StringBuilder().append(mark).append(text.trim()).append(mark).toString();
    }
}
