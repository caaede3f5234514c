import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A specified member, and what its spec says that a run can check without the prover.
 *
 * @param name such as {@code java.util.List.get(int)}
 * @param owner the static type through which it is called
 * @param traits the words that {@code members.rs} gives it
 * @param thrown the exceptions that it names
 */
record Member(String name, Class<?> owner, java.lang.reflect.Member target, Set<String> traits, List<Class<?>> thrown) {
    /** Reads a line of {@code members.tsv}. Gives nothing if no client can use the member. */
    static Optional<Member> parse(String line) throws ClassNotFoundException {
        String[] columns = line.split("\t", -1);
        Class<?> owner = load(columns[0].replace("AbstractStringBuilder", "StringBuilder"));
        List<Class<?>> thrown = new ArrayList<>();
        for (String exception : words(columns[3])) {
            thrown.add(load(exception));
        }
        boolean isAbstract = Modifier.isAbstract(owner.getModifiers());
        return Stream.<java.lang.reflect.Member[]>of(owner.getMethods(), owner.getConstructors(), owner.getFields())
                .flatMap(Stream::of)
                .filter(it -> signature(it).equals(columns[1]) && !(isAbstract && it instanceof Constructor))
                .min(Comparator.comparing(java.lang.reflect.Member::isSynthetic))
                .map(it -> new Member(columns[0] + "." + columns[1], owner, it, words(columns[2]), thrown));
    }

    static Class<?> load(String name) throws ClassNotFoundException {
        return Class.forName(name, false, Member.class.getClassLoader());
    }

    private static Set<String> words(String text) {
        return text.isEmpty() ? Set.of() : Set.copyOf(List.of(text.split(" ")));
    }

    private static String signature(java.lang.reflect.Member member) {
        if (!(member instanceof Executable executable)) {
            return member.getName();
        }
        Stream<String> types = Stream.of(executable.getParameterTypes()).map(Class::getCanonicalName);
        return (member instanceof Method ? member.getName() : "new") + types.collect(Collectors.joining(",", "(", ")"));
    }

    boolean is(String trait) {
        return traits.contains(trait);
    }

    boolean hasReceiver() {
        return target instanceof Method && !Modifier.isStatic(target.getModifiers());
    }

    List<Class<?>> parameters() {
        return target instanceof Executable it ? List.of(it.getParameterTypes()) : List.of();
    }

    Class<?> result() {
        return target instanceof Method it ? it.getReturnType() : target instanceof Field it ? it.getType() : owner;
    }

    boolean mayThrow(Throwable exception) {
        Stream<Class<?>> declared = target instanceof Executable it ? Stream.of(it.getExceptionTypes()) : Stream.empty();
        return !is("framed") || Stream.concat(declared, thrown.stream()).anyMatch(it -> it.isInstance(exception));
    }

    /** The Java that uses it, on the variables {@code self}, {@code a0}, {@code a1} and so on. */
    String use() {
        String prefix = hasReceiver() ? "self." : owner.getCanonicalName() + ".";
        String callee = target instanceof Constructor ? "new " + owner.getCanonicalName() : prefix + target.getName();
        Stream<String> names = Stream.iterate(0, i -> i + 1).limit(parameters().size()).map(i -> "a" + i);
        return target instanceof Field ? callee : callee + names.collect(Collectors.joining(", ", "(", ")"));
    }

    Object invoke(Object self, Object[] arguments) throws ReflectiveOperationException {
        if (target instanceof Method method) {
            return Watchdog.invoke(method, self, arguments);
        }
        return target instanceof Field field ? field.get(null) : ((Constructor<?>) target).newInstance(arguments);
    }
}
