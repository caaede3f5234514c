// case instanceBeforeStaticInit: error exposed
// An instance may be made before a static field's initializer has run.
public class InstanceBeforeStaticInit {
    static class F { static F d = new F(); static int limit = 5; int x; /*@ invariant x >= limit; @*/ F() { x = limit; } void c() { assert x >= limit; } }
    public static void main(String[] args) throws Throwable { F.d.c(); }
}
