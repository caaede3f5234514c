// The JDK calls the overriders of what it is given, and a collection of the user's changes with its fields.
import java.util.*;

class OwnCollections {
    static int added;

    static class Counting extends HashSet<String> {
        Counting() {}

        Counting(Collection<String> source) { super(source); }

        public boolean add(String word) {
            added++;
            return super.add(word);
        }
    }

    static class Watched extends LinkedList<String> {
        int walks;

        public Iterator<String> iterator() {
            walks++;
            return super.iterator();
        }
    }

    static class Repeated extends AbstractList<String> {
        private int count;
        private final /*@ nullable @*/ String[] word = {"a"};

        void grow() { count++; }

        void blank() { word[0] = null; }

        int twice() { return 2 * count; }

        public int size() { return count; }

        public /*@ nullable @*/ String get(int index) { return word[0]; }
    }

    // case helperCallsAnAdder: error postcondition
    //@ ensures added == \old(added);
    static void helper(Counting set) { Collections.addAll(set, "a"); }

    // case copyCallsNoAdderOfItsSource: ok
    //@ ensures added == \old(added);
    static void source(Counting set) { new ArrayList<>(set); }

    // case constructorCallsAnAdder: error postcondition
    //@ ensures added == \old(added);
    static void copy(ArrayList<String> words) { new Counting(words); }

    // case emptyConstructorCallsNone: ok
    //@ ensures added == \old(added);
    static void empty() { new Counting(); }

    // case copyWalksItsSource: error postcondition
    //@ ensures list.walks == \old(list.walks);
    static void walked(Watched list) { new HashSet<>(list); }

    // case ownMethodChangesTheSize: error assertion
    //@ requires true;
    static void grown(Repeated own) {
        List<String> list = own;
        int before = list.size();
        own.grow();
        assert list.size() == before;
    }

    // case ownMethodChangesAnElement: error assertion
    //@ requires true;
    static void blanked(Repeated own) {
        List<String> list = own;
        if (list.isEmpty()) return;
        String before = list.get(0);
        own.blank();
        assert list.isEmpty() || list.get(0) == before;
    }
}

class OwnArguments {
    static class Blank implements CharSequence {
        int asked;

        public int length() { return asked++; }
        public char charAt(int index) { return ' '; }
        public CharSequence subSequence(int start, int end) { return this; }
    }

    // case ownTextMayChangeAsItIsRead: error postcondition
    //@ ensures \result;
    static boolean own(Blank text) {
        StringBuilder both = new StringBuilder().append(text).append(text);
        return both.length() % 2 == 0;
    }

    // case stringIsTheSameTwice: ok
    //@ ensures \result;
    static boolean string(String text) {
        CharSequence same = text;
        return new StringBuilder().append(same).append(same).length() % 2 == 0;
    }
}
