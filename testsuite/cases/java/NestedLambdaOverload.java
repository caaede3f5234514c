// Nested lambdas choose among overloads as they do in javac.
import java.util.*;
import java.util.function.*;
class NestedLambdaOverload {
    static void note(Object o) {}
    static void note(CharSequence s) {}
    static <T> T walk(Function<? super Integer, ? extends T> f) { return f.apply(1); }
    // case bodyDoesNotChooseOverload: error java
    void go() { note(walk(n -> List.of(n))); }
}
