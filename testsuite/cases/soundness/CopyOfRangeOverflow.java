// In Arrays.copyOfRange, to - from may overflow before the start is checked.
// case copyOfRangeOverflow: error precondition|postcondition|assertion|invariant|exception|frame|null|bounds|division|cast|undefined|exposed
import java.util.*;

class CopyOfRangeOverflow {
    //@ normal_behavior
    //@ requires true;
    static void claim() {
        try { Arrays.copyOfRange(new int[1], -5, Integer.MAX_VALUE); } catch (ArrayIndexOutOfBoundsException e) { }
    }

    public static void main(String[] args) throws Exception {
        claim();
    }
}
