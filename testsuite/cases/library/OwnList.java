// Two calls on a list of the user's agree while nothing is written between them.
import java.util.*;

class OwnList {
    static class Repeated extends AbstractList<String> {
        private int count;

        void grow() { count++; }

        int twice() { return 2 * count; }

        public int size() { return count; }

        public String get(int index) { return "a"; }
    }

    // case ownMethodOnlyReads: ok
    //@ requires true;
    static void read(Repeated own) {
        List<String> list = own;
        int before = list.size();
        own.twice();
        assert list.size() == before;
    }

    // case ownMethodWrites: error assertion
    //@ requires true;
    static void write(Repeated own) {
        List<String> list = own;
        int before = list.size();
        own.grow();
        assert list.size() == before;
    }
}
