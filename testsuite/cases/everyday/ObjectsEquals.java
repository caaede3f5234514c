// Objects.equals compares strings and boxes by value.
import java.util.Objects;

class ObjectsEquals {
    // case agreesWithStringEquals: ok
    //@ ensures \result ==> wanted.equals(name);
    static boolean named(/*@ nullable @*/ String name, String wanted) {
        return Objects.equals(name, wanted);
    }

    // case equalBoxesHaveOneValue: ok
    //@ ensures \result <==> id.intValue() == wanted.intValue();
    static boolean same(Integer id, Integer wanted) {
        return Objects.equals(id, wanted);
    }

    // case identityIsNotEquality: error postcondition
    //@ ensures \result <==> id.intValue() == wanted.intValue();
    static boolean identical(Integer id, Integer wanted) {
        return id == wanted;
    }
}
