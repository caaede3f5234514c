import java.lang.annotation.*;
import java.util.*;
import java.util.function.*;

// Annotations on declarations, and on types in every position.
@Rich(number = 1 + 1, texts = "one", kind = ElementType.TYPE, type = int[].class, nested = @Tag("x"))
public class Annotated<@Use T extends @Use Object & @Use Comparable<T>>
        extends @Use Object implements @Use Cloneable {
    class Inner<U> { @Use Inner(@Either int value) {} }

    @Either Map.@Use Entry<@Use ? extends @Use String, int @Use [] @Either []>[] entries;
    @Tag("a") @Tag("b") @Use Annotated<T>.@Either Inner<@Use T> inner;
    @Use Inner<T> plain = new @Use Inner<@Use T>(1), several @Use [];

    /** @deprecated for the attribute alone. */
    <@Use V extends @Use Runnable> @Use V method(@Use Annotated<T> this, @Tag("p") int first, @Either String @Use ... rest) throws @Use Exception {
        @Use List<@Use String> local = new @Use ArrayList<@Use String>();
        Object array = new @Use int @Use [first] @Either [], listed = new @Use String[] {""};
        for (@Use String each : rest) local.add((@Use String) array + (@Use int) 1L);
        try (@Use AutoCloseable resource = null) {
            if (array instanceof @Use String) Collections.<@Use String>emptyList();
        } catch (@Use IllegalStateException | @Either IllegalArgumentException e) {
            Supplier<List<String>> made = @Use ArrayList<@Use String>::new;
            Function<String, Object> lambda = (@Use String text) -> { @Use Object inside = text; return inside; };
        }
        new @Use Object() {};
        return null;
    }
}

@Retention(RetentionPolicy.RUNTIME)
@interface Rich { long number(); String[] texts() default {}; ElementType kind(); Class<?> type() default void.class; Tag nested(); char letter() default 65; }
@Repeatable(Tags.class) @interface Tag { String value(); }
@interface Tags { Tag[] value(); }
@Retention(RetentionPolicy.RUNTIME) @Target(ElementType.TYPE_USE) @interface Use {}
@Target({ElementType.TYPE_USE, ElementType.FIELD, ElementType.PARAMETER}) @interface Either {}
