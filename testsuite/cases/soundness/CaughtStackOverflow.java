// A catch of StackOverflowError can run.
// case caughtStackOverflow: error postcondition

class Parser {
    //@ ensures true;
    static int deep(int x) { return deep(x + 1) + 1; }
    //@ ensures \result == 2;
    static int parse() { try { deep(0); return 2; } catch (StackOverflowError e) { return 1; } }
}

public class CaughtStackOverflow {
    public static void main(String[] args) throws Exception {
        try {
            if (Parser.parse() != 2) throw new AssertionError();
        } catch (Exception | LinkageError e) {
            throw new AssertionError(e);
        }
    }
}
