// A subclass of HashMap in the JDK refuses null.
// case stateReasons: error exception
import java.util.*;
import javax.print.attribute.standard.*;

class StateReasons {
    //@ normal_behavior
    //@ requires true;
    static void claim(HashMap<PrinterStateReason, Severity> m) {
        m.put(null, null);
    }

    public static void main(String[] args) throws Exception {
        claim(new PrinterStateReasons());
    }
}
