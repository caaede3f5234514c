// An int[] arraycopy within bounds does not throw.
final class Shifter {
    final int[] a = new int[4];
    int n;
    //@ assignable n, a[*];
    //@ ensures n == 1;
    void shift() { n = 0; System.arraycopy(a, 1, a, 0, 3); n = 1; }
    //@ assignable n;
    //@ ensures n == 1;
    void fail(boolean b) { n = 0; if (b) throw new IllegalStateException(); n = 1; }
}
// case ownerOfShifter: ok
final class Owner {
    private final Shifter s = new Shifter();
    //@ invariant s.n == 1;
    Owner() { s.n = 1; }
    void f() { s.shift(); }
}
// case ownerOfThrower: error invariant
final class Owner2 {
    private final Shifter s = new Shifter();
    //@ invariant s.n == 1;
    Owner2() { s.n = 1; }
    void f(boolean b) { s.fail(b); }
}
// An array of objects may refuse an element.
final class Copier {
    int n;
    //@ requires from.length > 0 && to.length > 0;
    //@ assignable n, to[*];
    //@ ensures n == 1;
    void copy(Object[] from, Object[] to) { n = 0; System.arraycopy(from, 0, to, 0, 1); n = 1; }
}
// case ownerOfCopier: error invariant
final class Owner3 {
    private final Copier c = new Copier();
    //@ invariant c.n == 1;
    Owner3() { c.n = 1; }
    //@ requires from.length > 0 && to.length > 0;
    void f(Object[] from, Object[] to) { c.copy(from, to); }
}
// case copyOfObjectsMayThrow: error exception
class Direct {
    //@ normal_behavior requires from.length > 0 && to.length > 0;
    static void f(Object[] from, Object[] to) { System.arraycopy(from, 0, to, 0, 1); }
}
