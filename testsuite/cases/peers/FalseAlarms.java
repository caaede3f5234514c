// Kinds of right program that other verifiers have been reported to reject or to crash on, with wrong twins.
import java.util.HashMap;
import java.util.Map;

class FalseAlarms {
    enum Suit { CLUBS, HEARTS }

    // case enumConstantsDiffer: ok
    static void enumConstantsDiffer() {
        //@ assert Suit.CLUBS != Suit.HEARTS && Suit.CLUBS != null;
    }

    // case printingNeedsNoAnnotation: ok
    //@ normal_behavior
    //@   assignable \nothing;
    public static void main(String[] arguments) {
        System.out.println(arguments.length);
        System.err.print("done: " + 1);
    }

    // case compoundAssignmentKeepsToTheFrame: ok
    //@ requires 0 <= at && at < cells.length && 0 <= cells[at] && cells[at] < 100;
    //@ assignable cells[*];
    //@ ensures cells[at] == 2 * \old(cells[at]);
    static void compoundAssignmentKeepsToTheFrame(int[] cells, int at) {
        cells[at] *= 2;
    }

    // case constantsOutliveCalls: ok
    static final class Dial {
        static final int LIMIT = 11;
        int level;
        //@ invariant 0 <= level && level <= LIMIT;

        //@ requires 0 <= level && level <= LIMIT;
        Dial(int level) {
            this.level = level;
        }

        static void constantsOutliveCalls() {
            Dial dial = new Dial(7);
            //@ assert 0 <= dial.level && dial.level <= LIMIT && LIMIT == 11;
        }
    }

    // case bothSubstringsAgree: ok
    static void bothSubstringsAgree() {
        String word = "crate";
        String rest = word.substring(1);
        //@ assert rest.equals(word.substring(1, 5));
        //@ assert rest.length() == 4 && rest.charAt(0) == 'r';
        //@ assert rest.equals("rate");
    }

    // case aSubstringIsNotTheWhole: error assertion
    static void aSubstringIsNotTheWhole() {
        //@ assert "crate".substring(1).equals("crate");
    }

    // case resourcesThatFail: ok
    static final class Jammed implements AutoCloseable {
        final boolean isInner;

        //@ normal_behavior
        //@   ensures this.isInner == isInner;
        Jammed(boolean isInner) {
            this.isInner = isInner;
        }

        //@ also exceptional_behavior
        //@   assignable \nothing;
        //@   signals_only IllegalStateException, ArithmeticException;
        //@   signals (RuntimeException e) isInner <==> e instanceof IllegalStateException;
        @Override
        public void close() {
            throw isInner ? new IllegalStateException() : new ArithmeticException();
        }
    }

    // case theBodysExceptionEscapes: ok
    //@ exceptional_behavior
    //@   signals_only UnsupportedOperationException;
    static void theBodysExceptionEscapes() {
        try (Jammed outer = new Jammed(false); Jammed inner = new Jammed(true)) {
            throw new UnsupportedOperationException();
        }
    }

    // case theFirstFailureToCloseEscapes: ok
    //@ exceptional_behavior
    //@   signals_only IllegalStateException;
    static void theFirstFailureToCloseEscapes() {
        try (Jammed outer = new Jammed(false); Jammed inner = new Jammed(true)) {
            return;
        }
    }

    // case theLastFailureToCloseDoesNot: error exception
    //@ exceptional_behavior
    //@   signals_only ArithmeticException;
    static void theLastFailureToCloseDoesNot() {
        try (Jammed outer = new Jammed(false); Jammed inner = new Jammed(true)) {
            return;
        }
    }

    // case aThrowingArm: ok
    //@ ensures \result == 1 && suit == Suit.CLUBS;
    //@ signals (IllegalArgumentException e) suit == Suit.HEARTS;
    static int aThrowingArm(Suit suit) {
        return switch (suit) {
            case CLUBS -> 1;
            case HEARTS -> throw new IllegalArgumentException();
        };
    }

    sealed interface Shape permits Dot, Square { }

    record Dot() implements Shape { }

    record Square(int side) implements Shape { }

    // case aSealedTypeHasNoOtherCases: ok
    //@ normal_behavior
    //@   ensures shape instanceof Square ==> \result == ((Square) shape).side();
    static int aSealedTypeHasNoOtherCases(Shape shape) {
        return shape instanceof Dot ? 0 : ((Square) shape).side();
    }

    // case anUnsignedShiftByADifference: ok
    //@ requires n >= 0;
    //@ ensures \result == (n >>> (32 - 31));
    static int anUnsignedShiftByADifference(int n) {
        return n / 2;
    }

    // case copyingAMapWithWildcards: ok
    //@ ensures \result.size() == source.size() && (\result.containsKey("a") <==> source.containsKey("a"));
    static Map<CharSequence, Number> copyingAMapWithWildcards(HashMap<String, ? extends Integer> source) {
        return new HashMap<>(source);
    }

    // case aCopyIsNotEmpty: error postcondition
    //@ ensures \result.isEmpty();
    static Map<CharSequence, Number> aCopyIsNotEmpty(HashMap<String, ? extends Integer> source) {
        return new HashMap<>(source);
    }

    // case incrementingABox: ok
    //@ requires count < 100;
    //@ ensures \result == count + 1;
    static Integer incrementingABox(Integer count) {
        count++;
        return count;
    }

    // case andAssigningABox: ok
    //@ ensures \result == (flag && other);
    static boolean andAssigningABox(Boolean flag, boolean other) {
        flag &= other;
        return flag;
    }

    // case incrementingANullBox: error null
    //@ ensures \result != null;
    static Integer incrementingANullBox(/*@ nullable @*/ Integer count) {
        count++;
        return count;
    }
}
