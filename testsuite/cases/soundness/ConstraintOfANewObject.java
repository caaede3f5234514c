// A constraint binds an object from the end of its constructor.
class ConstraintOfANewObject {
    static final class Clock {
        int ticks = 5;
        //@ constraint ticks >= \old(ticks);
    }

    // case newObjectGoesBack: error invariant
    static Clock rewound() {
        Clock clock = new Clock();
        clock.ticks = 0;
        return clock;
    }

    // case newObjectIsLeftAlone: ok
    static Clock started() { return new Clock(); }
}
