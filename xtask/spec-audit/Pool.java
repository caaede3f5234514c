import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** The receivers and arguments of the calls. */
final class Pool {
    /** Members take these as file names too, so none may lead out of the working folder. */
    private static final List<String> WORDS = List.of("", "a", "ab", " ab ", "abab", "-12", "0.050", "1E+3", "-.5", "true", "(",
            "%s", "$1", "UTC", "2000-02-29", "\u00df", "\u0130", "\u0661", "\u0000", "\ud83d\ude00a");
    private static final List<Long> SMALL = List.of(0L, 0L, 1L, 1L, 2L, 2L, 3L, -1L);
    private static final List<Long> NUMBERS = List.of(4L, -7L, 12L, 18L, 19L, 29L, 31L, 36L, 97L, 128L, 2000L, (long) Integer.MAX_VALUE,
            (long) Integer.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE);
    private static final List<Double> REALS = List.of(0.0, -0.0, 1.0, -1.5, 0.5, 1e300, Double.MIN_VALUE, Double.NaN,
            Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

    private final List<Value> objects = new ArrayList<>();
    private final Map<Class<?>, List<Value>> fitting = new HashMap<>();
    private final List<String> imports;

    /** A thorough pool also has all the JDK's implementations, and a user's subclass of each listed class. */
    Pool(boolean isThorough) throws Exception {
        List<String> lines = Files.readAllLines(Path.of("objects.txt"));
        imports = lines.stream().filter(it -> it.startsWith("import ")).toList();
        objects.addAll(compile("Listed", lines.stream().filter(it -> !it.matches("(#|import ).*|")).toList(), Set.of()));
        if (isThorough) {
            List<String> more = Implementations.lines();
            Set<Class<?>> bases = new LinkedHashSet<>();
            for (Value object : objects) {
                Class<?> type = object.type();
                String start = "new " + type.getSimpleName();
                if (object.source().matches(java.util.regex.Pattern.quote(start) + "[<(].*\\)") && !Modifier.isFinal(type.getModifiers())) {
                    bases.add(type);
                    more.add(object.toString().replaceFirst("new \\w+(<[^(]*>)?", "new " + Subclasses.name(type)));
                }
            }
            objects.addAll(compile("Found", more, bases));
        }
    }

    /** Compiles the lines. One that was found, and not listed, is left out if it throws. */
    private List<Value> compile(String name, List<String> lines, Set<Class<?>> bases) throws Exception {
        List<String[]> parts = lines.stream().map(it -> (it + " then ").split(" then ", 3)).toList();
        StringBuilder text = new StringBuilder(String.join("\n", imports) + "\npublic class " + name + " {\n");
        for (int i = 0; i < parts.size(); i++) {
            text.append("public static Object m" + i + "() throws Throwable { var it = " + parts.get(i)[0] + "; "
                    + parts.get(i)[1] + " return it; }\n");
        }
        Files.writeString(Path.of(name + ".java"), text + "}\n" + bases.stream().map(Subclasses::source).collect(Collectors.joining()));
        if (ToolProvider.getSystemJavaCompiler().run(null, null, Audit.ERRORS, "-nowarn", "-proc:none", name + ".java") != 0) {
            throw new IOException("cannot compile " + name + ".java");
        }
        List<Value> values = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            java.lang.reflect.Method maker = Class.forName(name).getMethod("m" + i);
            try {
                values.add(new Value(parts.get(i)[0], parts.get(i)[1], maker.invoke(null).getClass(), () -> maker.invoke(null)));
            } catch (java.lang.reflect.InvocationTargetException thrown) {
                if (objects.isEmpty()) {
                    throw new IOException(lines.get(i), thrown.getCause());
                }
            }
        }
        return values;
    }

    /** All the objects of the type. */
    List<Value> all(Class<?> type) {
        return fitting.computeIfAbsent(type, key -> objects.stream().filter(it -> key.isAssignableFrom(it.type())).toList());
    }

    /** A value of the type, or null if the pool has none. */
    Value any(Class<?> type, Random random) {
        if (type.isArray() && type.getComponentType().isPrimitive()) {
            return array(type.getComponentType(), random);
        }
        long number = pick(random.nextBoolean() ? SMALL : NUMBERS, random);
        Object constant = switch (MethodType.methodType(type).unwrap().returnType().getSimpleName()) {
            case "boolean" -> random.nextBoolean();
            case "byte" -> (byte) number;
            case "short" -> (short) number;
            case "char" -> pick(List.of('a', 'Z', '7', ' ', '\u001f', '\u00e9', '\ud83d'), random);
            case "int" -> (int) number;
            case "long" -> number;
            case "float" -> pick(REALS, random).floatValue();
            case "double" -> pick(REALS, random);
            case "String" -> pick(WORDS, random);
            case "CharSequence" -> random.nextBoolean() ? pick(WORDS, random) : null;
            case "Object", "Comparable" -> random.nextInt(3) > 0 ? pick(WORDS.subList(0, 3), random) : null;
            default -> null;
        };
        if (constant != null) {
            return Value.of(constant);
        }
        if (type == Object.class && random.nextBoolean()) {
            return new Value("new Probe()", "", Probe.class, Probe::new);
        }
        if (type.isEnum()) {
            Enum<?> chosen = (Enum<?>) pick(List.of(type.getEnumConstants()), random);
            return new Value(type.getCanonicalName() + "." + chosen.name(), "", type, () -> chosen);
        }
        Value object = all(type).isEmpty() ? null : pick(all(type), random);
        return object != null && type.isInterface() && !type.isSealed() && random.nextInt(4) == 0
                ? new Value("Probe.of(" + type.getSimpleName() + ".class, " + object + ")", "", type, () -> Probe.of(type, object.maker().call()))
                : object;
    }

    private Value array(Class<?> element, Random random) {
        List<Value> cells = Stream.generate(() -> any(element, random)).limit(random.nextInt(4)).toList();
        String source = cells.stream().map(Value::source).collect(Collectors.joining(", ", "{", "}"));
        return new Value("new " + element + "[] " + source, "", element.arrayType(), () -> {
            Object array = Array.newInstance(element, cells.size());
            for (int i = 0; i < cells.size(); i++) {
                Array.set(array, i, cells.get(i).maker().call());
            }
            return array;
        });
    }

    static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
