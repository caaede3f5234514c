// case negativeInvariantFor: error spec
// An invariant cannot be defined by its own negation.
public class NegativeInvariantFor {
    static class C { int x; /*@ invariant !\invariant_for(this); @*/ /*@ ensures \result == 1; @*/ int m() { return 0; } }
    public static void main(String[] args) throws Throwable { if (new C().m() != 1) throw new Error("post"); }
}
