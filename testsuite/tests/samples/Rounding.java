/** Prints conditionals and switches whose value shows whether an int was rounded to a float on its way. */
public class Rounding {
    static boolean c = true;
    static int n = 16777217, k = 1;
    static float f = 1;

    public static void main(String[] arguments) {
        double[] all = {
            c ? n : f, (c ? n : f), c ? 16777217 : f, c ? (float) n : f, c ? Integer.valueOf(n) : f,
            c ? c ? n : f : f, c ? (c ? n : f) : f, (double) (c ? c ? n : f : 1.0),
            true ? n : f, true || c ? n : f, c | true ? n : f, null == null ? n : f, true ? c ? n : f : f,
            (int) switch (k) { case 1 -> n; default -> f; }, 0.0 + switch (k) { case 1 -> 16777217; default -> f; },
            (c ? switch (k) { default -> n; } : f),
        };
        Object promoted = c ? switch (k) { default -> 1; } : 2.0;
        System.out.println(java.util.Arrays.toString(all) + promoted);
    }
}
