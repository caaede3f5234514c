// Each call of a query that makes its result gives another object, in a spec too.
import java.util.*;

class MadeInSpecs {
    static class Box {
        final Object content = new Object();

        /*@ pure @*/ Box() {}
    }

    static /*@ pure @*/ Object make() { return new Object(); }
    static /*@ pure @*/ Box box() { return new Box(); }
    static /*@ pure @*/ String text(int x) { return "n" + x; }
    static /*@ pure @*/ int[] array() { return new int[1]; }

    //@ ensures \result == (a == b);
    static /*@ pure @*/ boolean same(Object a, Object b) { return a == b; }

    //@ ensures a == b <== \result;
    //@ ensures a == b ==> \result;
    static /*@ pure @*/ boolean identical(Object a, Object b) { return a == b; }

    // case equalObjects: error postcondition
    //@ ensures make().equals(make());
    static void equalObjects() {}

    // case equalStrings: ok
    //@ ensures text(1).equals(text(1)) && Objects.equals(text(1), text(1));
    static void equalStrings() {}

    // case equalThroughTheLibrary: error postcondition
    //@ ensures Objects.equals(make(), make());
    static void equalThroughTheLibrary() {}

    // case oneOldObject: ok
    //@ ensures any.equals(any) && Objects.equals(any, any) && same(any, any) && identical(any, any);
    static void oneOldObject(Object any) {}

    // case sameByADefinition: error postcondition
    //@ ensures same(make(), make());
    static void sameByADefinition() {}

    // case sameByAContract: error postcondition
    //@ ensures identical(make(), make());
    static void sameByAContract() {}

    // case sameUnderOtherNames: error postcondition
    //@ ensures (\let Object a = make(); (\let Object b = make(); a == b));
    static void sameUnderOtherNames() {}

    // case sameParts: error postcondition
    //@ ensures box().content == box().content;
    static void sameParts() {}

    // case sameValues: ok
    //@ ensures array().length == array().length && text(1).hashCode() == text(1).hashCode();
    static void sameValues() {}

    // case sameHash: error postcondition
    //@ ensures make().hashCode() == make().hashCode();
    static void sameHash() {}

    // case sameResultOfTheLibrary: error postcondition
    //@ ensures word.trim() == word.trim();
    static void sameResultOfTheLibrary(String word) {}

    // case equalResultOfTheLibrary: ok
    //@ ensures word.trim().equals(word.trim());
    static void equalResultOfTheLibrary(String word) {}

    // case sameConcatenation: error postcondition
    //@ ensures word + "s" == word + "s";
    static void sameConcatenation(String word) {}

    // case sameBox: error postcondition
    //@ ensures (Object) number == (Object) number;
    static void sameBox(int number) {}

    // case sameValueUnderAMadeKey: ok
    //@ ensures map.get(text(1)) == \old(map.get(text(1))) && map.get(word.trim()) == map.get(word.trim());
    static void sameValueUnderAMadeKey(HashMap<String, Object> map, String word) {}
}
