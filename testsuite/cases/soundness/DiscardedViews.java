// A view is what its spec says, though the code drops it.
import java.util.*;

class DiscardedViews {
    // case droppedArrayView: error postcondition
    //@ ensures false;
    static void ofArray(String[] words) { Arrays.asList(words); }

    // case droppedPart: error postcondition
    //@ ensures false;
    static void ofList(List<String> words) { words.subList(0, 0); }

    // case droppedPartLeavesTheList: ok
    //@ ensures words.size() == \old(words.size());
    static void untouched(ArrayList<String> words) { words.subList(0, 0); }
}
