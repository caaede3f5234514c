// What happens with no statement that spells it out.
import java.util.*;

class Copies implements Cloneable {
    int[] cells = {0};
    int mark;

    void writeShared() throws CloneNotSupportedException { ((Copies) super.clone()).cells[0] = 1; }

    void writeOwn() throws CloneNotSupportedException { ((Copies) super.clone()).mark = 1; }

    // case cloneSharesAnArray: error postcondition
    //@ requires cells.length == 1;
    //@ ensures cells[0] == \old(cells[0]);
    void shared() throws CloneNotSupportedException { writeShared(); }

    // case cloneHasItsOwnFields: ok
    //@ ensures mark == \old(mark);
    void own() throws CloneNotSupportedException { writeOwn(); }
}

class Bridges {
    static class Sink<T> {
        void take(/*@ nullable @*/ T value) {}
    }

    static class Words extends Sink<String> {
        void take(/*@ nullable @*/ String value) {}
    }

    // case rawCallFailsInABridge: error cast
    //@ requires true;
    static void number(Sink sink) { sink.take(1); }

    // case rawCallPassesTheBridge: ok
    //@ requires true;
    static void word(Sink sink) { sink.take("a"); }
}

class Inherited {
    static class Empty extends AbstractMap<String, String> {
        int asked, other;

        public Set<Map.Entry<String, String>> entrySet() {
            asked++;
            return Set.of();
        }
    }

    // case inheritedQueryCallsAnOverrider: error postcondition
    //@ ensures map.asked == \old(map.asked);
    static void asked(Empty map) { map.get("a"); }

    // case overriderWritesNothingElse: ok
    //@ ensures map.other == \old(map.other);
    static void other(Empty map) { map.get("a"); }
}
