import java.util.*;

// case optionalOrAlias: error invariant
// A result is its receiver only if every case says so.
public class OptionalOrAlias {
    static class T { final int[] v = {1}; /*@ invariant v.length == 1 && v[0] > 0; @*/ int d() { return 10 / v[0]; } }
    static void z(T t) { int[] a = t.v; int[] b = Optional.<int[]>empty().or(() -> Optional.of(a)).get(); b[0] = 0; }
    public static void main(String[] args) throws Throwable { T t = new T(); z(t); t.d(); }
}
