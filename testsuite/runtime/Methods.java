import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;

class Methods {
    static int count;

    static int abs(int x) ensures !return:neg { return x < 0 ? -x : x; }

    //@ requires heads > 0;
    //@ ensures \result * heads <= total;
    static int share(int total, int heads) {
        total /= heads;
        return total;
    }

    //@ ensures \result == x + y;
    static long sum(long x, long y) { return x + y; }

    //@ ensures \result == x >>> (32 - n);
    static int top(int x, int n) { return x >>> (32 - n); }

    //@ ensures count == \old(count) + 1;
    static int early(boolean twice) {
        try {
            if (!twice) return 1;
            count++;
            return 2;
        } finally {
            count++;
        }
    }

    /*@ normal_behavior
      @   requires n >= 0;
      @ also exceptional_behavior
      @   requires n < -1;
      @   signals_only IOException;
      @   signals (IOException e) e.getMessage().equals("low");
      @*/
    static void cases(int n) throws IOException {
        if (n == 7 || n == -7) throw new IllegalStateException();
        if (n < -2) throw new IOException(n == -3 ? "low" : "lower");
    }

    //@ ensures (\forall int i; 0 <= i && i < a.length; a[i] == \old(a[a.length - 1 - i]));
    //@ ensures (\sum int i; 0 <= i < a.length; a[i]) == \old((\sum int i; 0 <= i < a.length; a[i]));
    static void reverse(int[] a) {
        for (int i = 0; i < Math.min(2, a.length / 2); i++) {
            int t = a[i]; a[i] = a[a.length - 1 - i]; a[a.length - 1 - i] = t;
        }
    }

    //@ requires (\forall int i, j; 0 <= i && i < j && j < a.length; a[i] <= a[j]);
    //@ ensures \result == (\num_of int i; 0 <= i && i < a.length; a[i] > 0);
    //@ ensures a.length > 0 ==> \old(a[0]) == (\min int i; 0 <= i && i < a.length; a[i]);
    static int positives(int[] a) {
        int found = 0;
        //@ loop_invariant found <= \index;
        for (int each : a) if (each > 0) found++;
        return found;
    }

    static int loop(int n, int step) {
        int i = 0;
        //@ ghost int rounds = 0;
        //@ loop_invariant i <= n && rounds <= i + 1;
        //@ decreases n - i;
        outer: while (i < n) {
            //@ set rounds++;
            i += step;
            if (i == 2) continue outer;
        }
        if (n == 9)
            //@ assert i != 9;
            return -1;
        return i;
    }

    //@ ensures a[0] > 0;
    static void undefined(int[] a) {}

    //@ ensures \fresh(\result) && \result != null;
    static <T> Supplier<List<T>> single(T only) { return () -> List.of(only); }

    static String name(String text, /*@ nullable @*/ String other) { return other; }

    static int line() ensures return:pos { return new Throwable().getStackTrace()[0].getLineNumber(); }

    //@ requires (\forall int i; 0 <= i && a != null && i < a.length; a[i] > 0);
    static void guardedBound(/*@ nullable @*/ int[] a) {}

    public static void main(String[] arguments) throws Exception {
        Expect.value(88, () -> line());
        Expect.value(3, () -> abs(-3));
        Expect.violation("Methods.java:8: [postcondition] `!return:neg` is false\n    with return = -2147483648", () -> abs(Integer.MIN_VALUE));
        Expect.value(2, () -> share(7, 3));
        Expect.violation("Methods.java:10: [precondition] `heads > 0` is false\n    with heads = 0", () -> share(1, 0));
        Expect.violation("[postcondition]", () -> sum(Long.MAX_VALUE, 1));
        Expect.value(15, () -> top(-1, 4));
        Expect.value(1, () -> early(false));
        Expect.violation("count = 3, \\old(count) = 1", () -> early(true));
        cases(0);
        Expect.violation("no other case applies", () -> cases(-1));
        Expect.violation("allows no return", () -> cases(-2));
        Expect.violation("allows no throw", () -> cases(7));
        Expect.violation("does not allow this throw", () -> cases(-7));
        Expect.violation("[exception] `e.getMessage()", () -> cases(-4));
        Expect.value("low", () -> { try { cases(-3); return ""; } catch (IOException e) { return e.getMessage(); } });
        reverse(new int[] {Integer.MAX_VALUE, 2, 3, 4, 5});
        Expect.violation("a = [6, 5, 3, 4, 2, 1]", () -> reverse(new int[] {1, 2, 3, 4, 5, 6}));
        Expect.value(2, () -> positives(new int[] {-1, 1, 1}) + positives(new int[0]));
        Expect.violation("[precondition]", () -> positives(new int[] {1, 3, 2}));
        guardedBound(null);
        Expect.violation("[precondition]", () -> guardedBound(new int[] {1, 0}));
        Expect.value(4, () -> loop(4, 1));
        Expect.violation("[loop-invariant]", () -> loop(3, 2));
        Expect.violation("[termination]", () -> loop(3, 0));
        Expect.violation("[assertion] `i != 9`", () -> loop(9, 1));
        Expect.violation("[undefined] `a[0] > 0` throws java.lang.ArrayIndexOutOfBounds", () -> undefined(new int[0]));
        Expect.value(List.of("é"), () -> single("é").get());
        Expect.violation("[null] the argument for `text`", () -> name(null, ""));
        Expect.violation("[null] the result", () -> name("", null));
    }
}
