// case assertCaughtFaultDa: error postcondition
// An assertion may be off, so nothing follows from a caught fault in it not happening.
public class AssertCaughtFaultDa {
    /*@ ensures \result != 0; @*/ static int m(int x) { try { assert 10 / x < 11; return x; } catch (ArithmeticException e) { return 1; } }
    public static void main(String[] args) throws Throwable { if (m(0) == 0) throw new Error("post"); }
}
