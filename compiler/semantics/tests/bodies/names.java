import static java.lang.Math.*;

import java.util.*;

class Base {
    private int secret;
    protected int shared;
    static int count;
    private void hidden() {}
}

interface Left { int BOTH = 1; static void helper() {} default void run() {} }
interface Right { int BOTH = 2; }
interface Closer extends Left { default void run() {} }

class Test<T extends Test<T>> extends Base implements Left, Right {
    int early = late + 1; // error: illegal forward reference
    int written = (late = 2) + this.late;
    int own = own + 1; // error: self-reference
    int late;
    static { System.out.println(LAST); } // error: illegal forward reference
    static int LAST = 1;
    private int mine;
    class Inner {}

    void variables(T other, int[] array, int number) {
        int a = missing; // error: cannot find symbol
        int b = secret; // error: private access
        int c = BOTH; // error: ambiguous
        int d = other.mine; // error: private access
        int e = number.value; // error: cannot be dereferenced
        int f = Base.shared; // error: static context
        int g = java.nowhere.Thing.value; // error: package java.nowhere does not exist
        int h = array.length + abs(-1) + Base.count + super.shared + Test.this.late;
        array.length = 1; // error: final variable length
        int number = 0; // error: already defined
        Runnable r = () -> { int array = 0; }; // error: already defined
        for (int a : array) {} // error: already defined
    }

    void methods(Left left, Object object) throws Exception {
        hidden(); // error: private access
        helper(); // error: cannot find symbol
        left.helper(); // error: static interface method
        object.clone(); // error: protected access
        Left.super.run();
        Right.super.toString();
        Closer.super.run(); // error: Closer
        missing().length().more(); // error: cannot find symbol
    }

    static void withoutInstance(int local) {
        int a = late; // error: static context
        Object b = this; // error: static context
        methods(null, null); // error: static context
        Object c = new Test<>().new Inner();
        record Point() {
            int read() { return local; } // error: static context
        }
    }
}

enum Colour {
    RED;
    static int made;
    static final int LIMIT = 3;
    Colour() {
        made = LIMIT; // error: illegal reference to static field
    }
}

abstract class Shape {
    abstract double area();
}

class Square extends Shape {
    double area() { return super.area(); } // error: abstract method
    int size(List<String> names) {
        return new Object() {
            int toString(int radix) { return names.size(); }
            int call() { return toString(2) + hashCode(); }
        }.call();
    }
}

class Holder<X> {
    class Inner { X held; }
    static class Nested {}
}

class ThroughVariables {
    <T extends Holder<String>> Object run(T.Inner inner, Object any) {
        String raw = inner.held; // error: incompatible types
        class Local extends T.Nested { T.Nested next = new T.Nested() {}; }
        T.Nested[] all = { new T.Nested(), (T.Nested) any, new Local().next };
        return any instanceof T.Nested ? T.Nested.class : all;
    }
}
