// A closed Scanner still gives the line that hasNextLine found.
// case closedScannerLine: error precondition
import java.util.*;

class ClosedScannerLine {
    //@ requires n > 0;
    static void positive(int n) {
        if (n <= 0) throw new AssertionError("precondition broken");
    }

    public static void main(String[] args) throws Exception {
        Scanner s = new Scanner("a\n");
        s.hasNextLine();
        s.close();
        s.nextLine();
        positive(-1);
    }
}
