import java.util.*;

class Parent {
    Parent(int size) {}
    class Inner {}
    static class Nested {}
}

class Implicit extends Parent {} // error: cannot be applied

class Child extends Parent {
    int field;
    int initialized = 1;

    Child() { // error: cannot be applied
    }

    Child(int size) {
        int doubled = size * 2;
        field = doubled;
        this.field = doubled;
        super(doubled);
        Object inner = new Inner();
    }

    Child(long size) {
        super(field); // error: before the supertype's constructor
    }

    Child(char size) {
        this(hashCode()); // error: before the supertype's constructor
    }

    Child(String size) {
        initialized = 2; // error: before the supertype's constructor
        super(0);
    }

    void method() {
        super(1); // error: constructor
    }
}

class Outside extends Parent.Inner {
    Outside(Parent parent) { parent.super(); }
    Outside() {} // error: enclosing instance
}

class Test {
    enum Level { LOW(1), HIGH("high") { }; Level(int rank) {} } // error: String cannot be converted to int
    class Member {}

    static <T> void create(Parent parent) {
        new Parent(1).new Inner();
        new Parent.Inner(); // error: enclosing instance
        parent.new Nested(); // error: not an inner class
        new Member(); // error: static context
        new List<String>(); // error: abstract
        new ArrayList<?>(); // error: wildcard
        new Level(1); // error: enum
        new T(); // error: cannot be instantiated
        new Math(); // error: private access
        new Runnable(1) { public void run() {} }; // error: takes no arguments
        final int size = 2;
        class Local {
            final byte SMALL = size;
            byte fits = SMALL + 1;
        }
        class Local {} // error: already defined
    }
}
