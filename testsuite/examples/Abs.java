// An absolute value that is never negative. The least int has no opposite, so it needs a case of its own.
public class Abs {
    static pure int abs(int x) ensures !return:neg {
        if (x == Integer.MIN_VALUE) {
            return Integer.MAX_VALUE;
        }
        return x < 0 ? -x : x;
    }

    public static void main(String[] args) {
        System.out.println(abs(-5));
    }
}
