class Lamp {
    final int watts = hashCode();
    int hours;
    define lit;
    define lit; // error: the state `lit` is already defined
    define pos; // error: `pos` is a built-in state
    define rated = watts:pos;
    define used = + hours:pos;
    define worn = used; // error: the state `used` can change

    void light() ensures + lit { assume + lit; }
}

class Lantern extends Lamp {
    define lit = + hours:zero; // error: the state `lit` cannot be given a definition
}

class Room {
    void fine(Lamp a, Lamp b, Integer n) requires a:rated && n:pos + (a:null || a:lit) * b:used {}
    void abstractInPurePart(Lamp a) requires a:lit {} // error: the state `lit` can change
    void mutableInPurePart(Lamp a) requires a:used {} // error: the state `used` can change
    void bothSides(Lamp a) requires + a:lit * a:used {} // error: this target stands on both sides of `*`
    void unknownState(Lamp a) requires + a:dim {} // error: Lamp has no state `dim`
    void unknownTarget() requires volts:pos {} // error: there is no parameter
    void signOfBoolean(boolean dark) requires dark:neg {} // error: only a number can be `neg`
    void nullNumber(int n) requires n:null {} // error: only a reference can be `null`
    void resultOfVoid() ensures return:pos {} // error: `return` has no value
    int resultTooSoon() requires return:pos { return 1; } // error: `return` may stand only in the `ensures` of a method
    static void noThis() requires this:null {} // error: this speaks of `this`
}
