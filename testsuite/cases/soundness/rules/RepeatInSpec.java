// case repeatInSpec: error bounds
// A string in a spec is only as long as a string can be.
public class RepeatInSpec {
    /*@ requires n >= 0; ensures n < 10 ==> \result.length == "ab".repeat(n).length(); @*/ static int[] ok(int n) { return n < 10 ? new int[2 * n] : new int[0]; }
    /*@ requires n >= 0; requires n >= 10 || "ab".repeat(n).length() < 100; @*/ static int[] m(int n) { return new int[2 * n]; }
    public static void main(String[] args) throws Throwable { m(1500000000); }
}
