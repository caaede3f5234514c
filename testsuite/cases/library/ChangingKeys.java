// A set may no longer find a key that has changed, however deep the change lies.
import java.util.*;

class ChangingKeys {
    record Words(List<String> list) {}
    record Name(String text) {}

    // case mapAsAKey: error assertion
    //@ requires true;
    static void map(HashSet<Map<String, String>> set, Map<String, String> key) {
        set.add(key);
        key.put("a", "b");
        assert set.contains(key);
    }

    // case dateAsAKey: error assertion
    //@ requires true;
    static void date(HashSet<Date> set, Date key) {
        set.add(key);
        key.setTime(1);
        assert set.contains(key);
    }

    // case dateThatIsLeftAlone: ok
    //@ requires true;
    static void untouched(HashSet<Date> set, Date key) {
        set.add(key);
        assert set.contains(key);
    }

    // case recordOfAList: error assertion
    //@ requires true;
    static void words(HashSet<Words> set) {
        List<String> list = new ArrayList<>();
        Words key = new Words(list);
        set.add(key);
        list.add("a");
        assert set.contains(key);
    }

    // case recordOfAString: ok
    //@ requires true;
    static void name(HashSet<Name> set, Name key) {
        List<String> list = new ArrayList<>();
        set.add(key);
        list.add("a");
        assert set.contains(key);
    }
}
