// Optional.ifPresent(null) throws if there is a value.
// case ifPresentNull: error exception
import java.util.*;

class IfPresentNull {
    //@ normal_behavior
    //@ requires true;
    static void claim() {
        Optional.of("a").ifPresent(null);
    }

    public static void main(String[] args) throws Exception {
        claim();
    }
}
