package processor;

/** Asks for a class, named after the annotated one, whose {@code clamp} keeps numbers within the limit. */
public @interface Limit {
    int value();
}
