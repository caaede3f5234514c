// case instanceBeforeStaticFinal: error exposed
// An instance may be made before a static final field is set.
public class InstanceBeforeStaticFinal {
    static class F { static final F D = new F(); static final int LIMIT = Integer.parseInt("5"); int x; /*@ invariant x >= LIMIT; @*/ F() { x = F.LIMIT; } void c() { assert x >= LIMIT; } }
    public static void main(String[] args) throws Throwable { F.D.c(); }
}
