import java.io.IOException;
import java.util.List;

class Base {
    public Number value() { return 0; }
    public void open() {}
    final void fixed() {}
    static void shared() {}
    void own() {}
    void quiet() {}
    void take(List<String> values) {}
    void run() {}
}

class Sub extends Base {
    public String value() { return ""; } // error: return type
    void open() {} // error: weaker access
    void fixed() {} // error: is final
    void shared() {} // error: overridden method is static
    static void own() {} // error: overriding method is static
    void quiet() throws IOException {} // error: does not throw IOException
    void take(List<Long> values) {} // error: name clash
    @Override // error: does not override
    void other() {}
}

class Covariant extends Base {
    @Override public Integer value() throws IllegalStateException { return 0; }
    @Override void take(List values) {}
}

class Unfinished implements Runnable {} // error: does not override abstract method run()
class Misfit implements Runnable { // error: does not override abstract method run()
    public int run() { return 0; } // error: return type
}
class Declares { abstract void run(); } // error: is not abstract
class Weak extends Base implements Runnable {} // error: weaker access
class Bridged implements Comparable<Bridged> { // error: is not abstract
    public int compareTo(Object other) { return 0; } // error: name clash
}

interface Left { default void go() {} int size(); }
interface Right { default void go() {} }
interface Wide { long size(); }
interface Text { default String toString() { return ""; } } // error: member of Object
interface Copy { Copy clone(); int finalize(); }
abstract class Torn implements Left, Right {} // error: must override
abstract class Settled implements Left, Right { public void go() {} }
interface Sizes extends Left, Wide {} // error: unrelated return types

class Generic<T> { void put(T value) {} void put(String value) {} }
class Collapsed extends Generic<String> {} // error: same signature

enum Operation {
    PLUS { int apply() { return 1; } },
    MINUS; // error: is abstract
    abstract int apply();
}
