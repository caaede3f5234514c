import java.lang.annotation.*;
import java.util.List;

@interface Named { String value(); int rank() default 1; }
@Target(ElementType.TYPE_USE) @interface Typed {}
@Repeatable(Tags.class) @interface Tag {}
@interface Tags { Tag[] value(); }
@Repeatable(Named.class) @interface Loose {} // error: needs an element value()
@interface Kinds { Class<? extends Number> type() default Long.class; ElementType[] places() default {}; Tag tag() default @Tag; }

@interface Faulty {
    Object any(); // error: invalid type
    int takes(int size); // error: cannot have parameters
    int wrong() default "one"; // error: incompatible types
}
@interface Nests { Nests again(); } // error: cyclic

class Test {
    static final String CONSTANT = "c";
    static String variable = "v";
    @Named(CONSTANT + 1) @Tag @Tag @Kinds(places = ElementType.FIELD) int fine;
    @Typed List<@Typed String> @Typed [] typed;
    @Named int missing; // error: missing a value
    @Named(value = "a", other = 1) int unknown; // error: cannot find symbol
    @Named(value = "a", value = "b") int twice; // error: duplicate element
    @Named(variable) int varying; // error: constant expression
    @Named({"a"}) int array; // error: element's type
    @Named("a") @Named("b") int repeated; // error: not a repeatable
    @Kinds(type = String.class) int type; // error: incompatible types
    @Kinds(tag = 1) int nested; // error: must be an annotation
    @Override int field; // error: not applicable
    @Typed void nothing() {} // error: not applicable
    List<@Named("a") String> argument; // error: not applicable
    int brackets @Named("a") []; // error: not applicable
    @String int plain; // error: not an annotation
    @SafeVarargs <T> void open(T... values) {} // error: SafeVarargs
    @FunctionalInterface interface Empty {} // error: not a functional interface

    void locals() {
        final String local = "l";
        @Named(local) int fine;
        @Named(variable) int varying; // error: constant expression
    }
}
