// The textbook absolute value, which is right only under --arith=math.
public class Abs {
    static pure int abs(int x) ensures !return:neg {
        return x < 0 ? -x : x; // error: postcondition
    }

    public static void main(String[] args) {
        System.out.println(abs(-5));
    }
}
