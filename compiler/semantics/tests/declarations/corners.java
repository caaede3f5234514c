import java.lang.annotation.*;
import java.util.*;
import java.util.function.*;

class Circle {
    Circle() { this(1); }
    Circle(int size) { this(); } // error: recursive constructor
    Circle(long size) { this(); }
}

class Twin$Part {}
class Twin { class Part {} } // error: binary name

interface Risky<X extends Exception> { void run() throws X; }
class Lax<Y extends Exception> implements Risky<Y> { public void run() throws Exception {} }

abstract class Halves<T> { abstract void take(T value); void take(String value) {} }
class Whole extends Halves<String> {}

interface Narrow { int size(); }
interface Broad { long size(); }
class Both<T extends Narrow & Broad> {} // error: unrelated return types

class Orders {
    <T extends Runnable & Cloneable> void run(T task) {}
    <T extends Cloneable & Runnable> void run(T task) {} // error: already defined
    void own(final Orders this) {} // error: receiver
}

@Repeatable(Notes.class) @interface Note {}
@interface Notes { Note[] value(); }
@interface Sized { int value(); }
@Sized(SIZE) class Boxed { static final int SIZE = 1; } // error: cannot find symbol
@Note @Note
@Notes({}) class Noted {} // error: container

enum Link { FIRST(Link.FIRST); Link(Link next) {} } // error: self-reference

class Code {
    class Inner {}
    class Heir extends Inner { Heir() { null.super(); } } // error: null
    Object array = new int @Note [1]; // error: not applicable
    Object task = new <String>Runnable() { public void run() {} }; // error: type arguments
    List<String> list = new ArrayList<>() {
        void extra() {} // error: must be private
        private void hidden() {}
    };
    Supplier<Object> raw = ArrayList::<String>new; // error: raw class
    Supplier<Object> empty = Optional<String>::empty; // error: static method
}
