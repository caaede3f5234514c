// Optional.orElseGet(null) throws if there is no value.
// case orElseGetNull: error exception
import java.util.*;

class OrElseGetNull {
    //@ normal_behavior
    //@ requires true;
    static void claim() {
        Optional.empty().orElseGet(null);
    }

    public static void main(String[] args) throws Exception {
        claim();
    }
}
