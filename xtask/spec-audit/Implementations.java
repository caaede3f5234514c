import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.module.ModuleReader;
import java.lang.module.ResolvedModule;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** Finds the JDK's public classes that implement the specified types, as lines like those of {@code objects.txt}. */
final class Implementations {
    /** No constructor of these touches the machine. Streams are left to {@code objects.txt}. */
    private static final List<Class<?>> FAMILIES =
            List.of(Collection.class, Map.class, CharSequence.class, Number.class, Random.class, Calendar.class, Throwable.class);

    private Implementations() { }

    static List<String> lines() throws IOException {
        List<String> lines = new ArrayList<>();
        for (ResolvedModule resolved : ModuleLayer.boot().configuration().modules()) {
            Module module = ModuleLayer.boot().findModule(resolved.name()).orElseThrow();
            try (ModuleReader reader = resolved.reference().open()) {
                reader.list().filter(it -> it.endsWith(".class") && it.contains("/"))
                        .map(it -> it.substring(0, it.length() - ".class".length()).replace('/', '.'))
                        .filter(it -> module.isExported(it.substring(0, it.lastIndexOf('.'))))
                        .map(it -> Class.forName(module, it))
                        .filter(Implementations::isWanted)
                        .forEach(it -> lines.addAll(linesOf(it)));
            }
        }
        Collections.sort(lines);
        return lines;
    }

    private static boolean isWanted(Class<?> type) {
        return type != null && (type.getModifiers() & (Modifier.PUBLIC | Modifier.ABSTRACT)) == Modifier.PUBLIC
                && FAMILIES.stream().anyMatch(it -> it.isAssignableFrom(type)) && !isPreview(type);
    }

    /** Reflection does not show the annotation that marks a preview. */
    private static boolean isPreview(Class<?> type) {
        try (InputStream file = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            return new String(file.readAllBytes(), StandardCharsets.ISO_8859_1).contains("javac/PreviewFeature;");
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static List<String> linesOf(Class<?> type) {
        boolean takesAnything = type.getTypeParameters().length > 0
                && Stream.of(type.getTypeParameters()).allMatch(it -> it.getBounds()[0] == Object.class);
        String typeArguments = "<" + String.join(", ", Collections.nCopies(type.getTypeParameters().length, "Object")) + ">";
        String arguments = has(type) ? "()" : has(type, String.class) ? "(\"1\")" : has(type, int.class) ? "(1)" : null;
        if (arguments == null) {
            return List.of();
        }
        String made = "new " + type.getCanonicalName() + (takesAnything ? typeArguments : "") + arguments;
        if (Collection.class.isAssignableFrom(type)) {
            return List.of(made, made + " then ((Collection) it).add(\"a\");");
        }
        return Map.class.isAssignableFrom(type) ? List.of(made, made + " then ((Map) it).put(\"a\", \"ab\");") : List.of(made);
    }

    private static boolean has(Class<?> type, Class<?>... parameters) {
        return Stream.of(type.getConstructors()).anyMatch(it -> List.of(it.getParameterTypes()).equals(List.of(parameters)));
    }
}
