// What code may see while a class or an object is still being set up.
import java.util.function.IntSupplier;

class Fragile {
    static int divisor;
    static int share = 1 / divisor;
}

class Refusing {
    static int value;
    static { if (value == 0) throw new IllegalStateException(); }
}

class Plain {
    static int value = 3;
}

class Users {
    // case failedInitializerIsCaught: error postcondition
    //@ ensures \result == 0;
    static int guarded() {
        try { return Fragile.share * 0; } catch (Error e) { return 1; }
    }

    // case initializerThatCannotFail: ok
    //@ ensures \result == 0;
    static int safe() {
        try { return Plain.value * 0; } catch (Error e) { return 1; }
    }

    // case initializerThrows: error exception
    //@ normal_behavior ensures true;
    static int normal() { return Refusing.value; }
}

// case parent: ok
class Parent {
    static int copy = Child.limit();
}

// case superclassRunsFirst: error invariant
class Child extends Parent {
    static int most = 5;
    //@ static invariant most > 0;

    //@ ensures \result > 0;
    static int limit() { return most; }
}

// case constantUsedBeforeItExists: error null
enum Early {
    FIRST, SECOND;

    Early() { last(); }

    //@ requires true;
    static int last() { return SECOND.ordinal(); }
}

// case valuesBeforeTheyExist: error null
enum Counted {
    ONLY;

    Counted() { count(); }

    //@ ensures \result == 1;
    static int count() { return values().length; }
}

// case constantUsedAfterwards: ok
enum Late {
    FIRST, SECOND;

    static int rank = last();

    //@ ensures \result == 1;
    static int last() { return SECOND.ordinal(); }
}

interface Zero {
    //@ ensures \result == 0;
    int get();
}

class Unfinished {
    final int size;
    /*@ nullable @*/ Zero early;

    Unfinished() {
        keep();
        size = 5;
    }

    // case lambdaOutlivesTheDefault: error postcondition
    void keep() {
        if (size == 0) early = () -> size;
    }
}

// case lambdaKnowsASettledField: ok
class Finished {
    final int size;
    /*@ nullable @*/ Zero later;

    Finished(int size) { this.size = size; }

    void keep() {
        if (size == 0) later = () -> size;
    }
}

class Hidden {
    static int started;

    interface WithDefault {
        int FIRST = ++started;

        void run();

        default void stop() {}
    }

    interface Plain {
        int FIRST = ++started;

        void run();
    }

    enum Loud {
        ONE;

        static { started++; }
    }

    enum Quiet { ONE }

    // case lambdaStartsAnInterfaceWithADefault: error postcondition
    //@ ensures started == \old(started);
    static WithDefault withDefault() { return () -> {}; }

    // case lambdaStartsNoOtherInterface: ok
    //@ ensures started == \old(started);
    static Plain plain() { return () -> {}; }

    // case libraryStartsAnEnum: error postcondition
    //@ ensures started == \old(started);
    static void loud() { new java.util.EnumMap<Loud, String>(Loud.class); }

    // case libraryStartsAQuietEnum: ok
    //@ ensures started == \old(started);
    static void quiet() { java.util.EnumSet.noneOf(Quiet.class); }
}
