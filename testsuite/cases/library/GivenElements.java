// A lambda gets the elements of its source, and a stage of a stream the results of the one before.
import java.util.*;

class GivenElements {
    record User(String name, /*@ nullable @*/ String nickname) {}

    // case forEachOfANullFreeList: ok
    //@ requires words.holdsNoNull();
    static void each(List<String> words) { words.forEach(word -> word.length()); }

    // case forEachOfAnyList: error null
    //@ requires true;
    static void eachOfAny(List<String> words) { words.forEach(word -> word.length()); }

    // case removeIfOfANullFreeList: ok
    //@ requires words.holdsNoNull();
    static void prune(List<String> words) { words.removeIf(word -> word.isEmpty()); }

    // case mappedToANewString: ok
    //@ requires words.holdsNoNull();
    static List<String> trimmed(List<String> words) {
        return words.stream().map(String::trim).filter(word -> !word.isEmpty()).toList();
    }

    // case mappedToAComponent: ok
    //@ requires users.holdsNoNull();
    static List<String> names(List<User> users) {
        return users.stream().map(User::name).filter(name -> !name.isEmpty()).toList();
    }

    // case mappedToANullableComponent: error null
    //@ requires users.holdsNoNull();
    static List<String> nicknames(List<User> users) {
        return users.stream().map(User::nickname).filter(name -> !name.isEmpty()).toList();
    }

    enum Day { MONDAY, FRIDAY, SUNDAY }

    // case enumSetHasWhatItIsGiven: ok
    //@ ensures \result;
    static boolean hasFriday() { return EnumSet.of(Day.MONDAY, Day.FRIDAY).contains(Day.FRIDAY); }

    // case enumSetHasNothingElse: error postcondition
    //@ ensures \result;
    static boolean hasSunday() { return EnumSet.of(Day.MONDAY, Day.FRIDAY).contains(Day.SUNDAY); }
}
