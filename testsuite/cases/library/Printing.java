// Printing writes nothing, in a build with no output stream of its own.
class Printing {
    int count;
    //@ invariant count >= 0;

    // case printingInsideAnInvariant: ok
    //@ assignable \nothing;
    void printingInsideAnInvariant(Object other) {
        System.out.println("count " + count);
        System.out.printf("%d%n", count);
    }
}
