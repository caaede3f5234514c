import java.util.function.*;

// case lambdaReassigned: error division
// A lambda that the method calls is checked, also through a variable that is assigned twice.
public class LambdaReassigned {
    /*@ ensures true; @*/ static int m(boolean b, int z) { IntSupplier s = () -> 1; if (b) s = () -> 10 / z; return s.getAsInt(); }
    public static void main(String[] args) throws Throwable { m(true, 0); }
}
