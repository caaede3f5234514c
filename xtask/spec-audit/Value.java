import java.util.concurrent.Callable;

/**
 * A way to make a receiver or an argument.
 *
 * @param source a Java expression
 * @param earlier statements that then use the object, as {@code it}
 * @param type the class of the object
 */
record Value(String source, String earlier, Class<?> type, Callable<?> maker) {
    static final Value NULL = new Value("null", "", Void.class, () -> null);

    static Value of(Object constant) {
        return new Value(Facts.literal(constant), "", constant.getClass(), () -> constant);
    }

    /** Whether a client for the prover can make it too. Clients have none of the audit's classes. */
    boolean isReplayable() {
        return !toString().contains("Probe");
    }

    /** Statements that put it in a new variable. */
    String declare(Class<?> declared, String name) {
        String type = declared.getCanonicalName();
        return earlier.isEmpty()
                ? type + " " + name + " = " + (declared.isPrimitive() ? "" : "(" + type + ") (Object) ") + source + "; "
                : type + " " + name + "; { var it = " + source + "; " + earlier + " " + name + " = (" + type + ") (Object) it; } ";
    }

    @Override
    public String toString() {
        return earlier.isEmpty() ? source : source + " then " + earlier;
    }
}
