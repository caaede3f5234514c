// The entry of an EnumMap throws once it has been removed.
// case removedEntryKey: error exception
import java.util.*;

class RemovedEntryKey {
    //@ normal_behavior
    //@ requires true;
    static void claim(Map.Entry<Thread.State, String> e) {
        e.getKey();
    }

    public static void main(String[] args) throws Exception {
        Map<Thread.State, String> m = new EnumMap<>(Thread.State.class);
        m.put(Thread.State.NEW, "a");
        Iterator<Map.Entry<Thread.State, String>> it = m.entrySet().iterator();
        Map.Entry<Thread.State, String> e = it.next();
        it.remove();
        if (e == null) return;
        claim(e);
    }
}
