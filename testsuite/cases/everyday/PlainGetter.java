// A getter with no contract means its body.
class PlainGetter {
    static final class Bean { private /*@ nullable @*/ String name; /*@ nullable @*/ String getName() { return name; } }
    // case testedThenUsed: ok
    //@ ensures true;
    static int width(Bean b) { return b.getName() == null ? 0 : b.getName().length(); }
}
