// A subList throws once its list has been changed in another way.
import java.util.*;

class SubLists {
    static /*@ nullable @*/ List<String> kept;

    // case afterItsListGrew: error exception
    //@ normal_behavior
    static int afterItsListGrew(ArrayList<String> list) {
        List<String> part = list.subList(0, 0);
        list.add("a");
        return part.size();
    }

    // case beforeItsListGrows: ok
    //@ normal_behavior
    static int beforeItsListGrows(ArrayList<String> list) {
        List<String> part = list.subList(0, 0);
        int size = part.size();
        list.add("a");
        return size + list.size();
    }

    // case afterAnotherListGrew: ok
    //@ normal_behavior
    static int afterAnotherListGrew(ArrayList<String> list) {
        List<String> part = list.subList(0, 0), other = new ArrayList<>();
        other.add("a");
        return part.size();
    }

    // case changedThroughItself: ok
    //@ normal_behavior
    static int changedThroughItself() {
        List<String> list = new ArrayList<>(), part = list.subList(0, 0);
        for (int i = 0; i < 3; i++) part.clear();
        return part.size() + list.size();
    }

    // case changedThroughAnother: error exception
    //@ normal_behavior
    //@   requires list.size() > 1;
    static int changedThroughAnother(ArrayList<String> list) {
        List<String> first = list.subList(0, 1), second = list.subList(1, 2);
        first.clear();
        return second.size();
    }

    // case inALaterRound: error exception
    //@ normal_behavior
    static void inALaterRound(ArrayList<String> list) {
        List<String> part = list.subList(0, 0);
        for (int i = 0; i < 2; i++) {
            part.isEmpty();
            list.add("a");
        }
    }

    // case throughAField: error exception
    //@ normal_behavior
    static int throughAField(ArrayList<String> list) {
        kept = Collections.unmodifiableList(list.subList(0, 0));
        list.add("a");
        return kept.size();
    }

    // case asAnArgument: error exception
    //@ normal_behavior
    static List<String> asAnArgument(ArrayList<String> list) {
        List<String> part = list.subList(0, 0);
        list.add("a");
        return new ArrayList<>(part);
    }

    // case callees: ok
    //@ normal_behavior
    static List<String> start(ArrayList<String> list) { return list.subList(0, 0); }

    //@ requires true;
    static int careless() {
        List<String> list = new ArrayList<>(), part = list.subList(0, 0);
        ((ArrayList<String>) list).trimToSize();
        return part.size();
    }

    // case fromACallee: error exception
    //@ normal_behavior
    static int fromACallee(ArrayList<String> list) {
        List<String> part = start(list);
        list.add("a");
        return part.size();
    }

    // case inACallee: error exception
    //@ signals (ConcurrentModificationException e) false;
    static int inACallee() { return careless(); }
}
