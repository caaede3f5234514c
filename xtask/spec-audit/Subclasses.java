import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes a user's subclass of a library class, in which each public method notes that it ran. */
final class Subclasses {
    private Subclasses() { }

    static String name(Class<?> base) {
        return "Probe" + base.getSimpleName();
    }

    static String source(Class<?> base) {
        StringBuilder text = new StringBuilder("class " + name(base) + " extends " + base.getCanonicalName() + " {\n");
        for (Executable constructor : base.getConstructors()) {
            text.append(name(base) + header(constructor) + " { super" + arguments(constructor) + "; }\n");
        }
        // Of the methods that differ only in their results, Java overrides the one with the narrowest.
        Map<String, Method> methods = new TreeMap<>();
        for (Method method : base.getMethods()) {
            methods.merge(method.getName() + parameters(method), method,
                    (one, other) -> one.getReturnType().isAssignableFrom(other.getReturnType()) ? other : one);
        }
        for (Method method : methods.values()) {
            if ((method.getModifiers() & (Modifier.STATIC | Modifier.FINAL)) == 0 && !method.isBridge()) {
                Class<?> result = method.getReturnType();
                text.append("public " + result.getCanonicalName() + " " + method.getName() + header(method))
                        .append(" { int depth = Probe.enter(this, \"" + method.getName() + "\"); try { ")
                        .append(result == void.class ? "" : "return (" + result.getCanonicalName() + ") ")
                        .append("super." + method.getName() + arguments(method) + "; } finally { Probe.depth = depth; } }\n");
            }
        }
        return text + "}\n";
    }

    private static String header(Executable member) {
        String thrown = Stream.of(member.getExceptionTypes()).map(Class::getCanonicalName).collect(Collectors.joining(", "));
        return parameters(member) + (thrown.isEmpty() ? "" : " throws " + thrown);
    }

    private static String parameters(Executable member) {
        Class<?>[] types = member.getParameterTypes();
        return list(IntStream.range(0, types.length).mapToObj(i -> types[i].getCanonicalName() + " a" + i));
    }

    private static String arguments(Executable member) {
        return list(IntStream.range(0, member.getParameterCount()).mapToObj(i -> "a" + i));
    }

    private static String list(Stream<String> parts) {
        return parts.collect(Collectors.joining(", ", "(", ")"));
    }
}
