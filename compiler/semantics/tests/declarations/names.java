//- p/Test.java
package p;

import java.sql.*;
import java.util.*;
import q.Open;

class Test<T> {
    Date ambiguous; // error: ambiguous
    Missing missing; // error: cannot find symbol
    java.util.Missing qualified; // error: cannot find symbol
    Map.Missing member; // error: cannot find symbol
    static T variable; // error: static context
    static Inner inner; // error: static context
    static class Nested { T variable; } // error: static context
    T.Member selected; // error: cannot find symbol
    List<int> primitive; // error: reference type
    Map<String> few; // error: wrong number
    String<T> plain; // error: does not take parameters
    EnumSet<String> unbounded; // error: not within bounds
    EnumSet<?> wildcard;
    Test<T>.Nested nested; // error: static class from a parameterized type
    Test<T>.Generic rare; // error: parameters are missing
    Test.Generic<T> raw; // error: given on a raw type
    Open.Family family; // error: protected access
    class Inner {}
    class Generic<U> {}
}

class Heir extends Open { Family family; }
interface Left { class Same {} }
interface Right { class Same {} }
class Both implements Left, Right { Same same; } // error: ambiguous
//- q/Open.java
package q;

public class Open { protected static class Family {} }
//- r/Outer.java
package r;

import java.util.*;

class Outer<X> {
    class Inner { X held; }
    static class Nested { static class Deep {} }
    interface Face {}
    private static class Hidden {}
}

class Through<T extends Outer<String>, U extends T, V extends T.Nested, M extends Object & Map<String, String>> {
    U.Inner inner;
    V.Deep deep;
    M.Entry<String, String> entry;
    List<T.Nested> list;
    T.Absent absent; // error: cannot find symbol
    T.Hidden hidden; // error: private access
    class Heir extends T.Nested implements T.Face {}
    <W extends Outer<T>> W.Nested make(W.Face face) { return null; }
}

class OwnSupertype<T extends Outer<String>> extends T.Nested {} // error: type variable
class LaterBound<V extends T.Nested, T extends Outer<String>> {} // error: type variable
class OwnBound<T extends T.Nested> {} // error: type variable
