// case baseCtorBreaksSubInvariant: error invariant
// A superclass's constructor may break a subclass's invariant between two virtual calls.
public class BaseCtorBreaksSubInvariant {
    static class B { int x; B() { x = 5; arm(); x = 0; use(); x = 5; } void arm() { } void use() { } }
    static class S extends B { boolean on; /*@ invariant on ==> x != 0; @*/ void arm() { on = x != 0; } void use() { if (on) x = 10 / x; on = false; } }
    public static void main(String[] args) throws Throwable { new S(); }
}
