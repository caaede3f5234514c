// case inheritedMethodGivenHeld: error exposed
// An inherited method does not answer for a subclass's invariant.
public class InheritedMethodGivenHeld {
    static class B { void run(int[] a) { a[0] = 0; hook(); a[0] = 1; } void hook() {} }
    static class S extends B { final int[] a = {1}; /*@ invariant a.length == 1 && a[0] > 0; @*/ void hook() { int r = 10 / a[0]; } void go() { run(a); a[0] = 1; } }
    public static void main(String[] args) throws Throwable { new S().go(); }
}
