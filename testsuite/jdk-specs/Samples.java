import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/**
 * Calls the members of the JDK that members.txt lists on edge values. For each call it prints a line of Java that repeats
 * it and asserts that the observed outcome cannot happen, or else a comment that names the member. The arguments are a
 * seed and the number of calls for each member.
 */
public final class Samples {
    private record Value(String source, Callable<Object> make) { }

    private static final List<String> WORDS = List.of("", "a", "ab", " ab ", "abab", "-12", "true", "\u00df", "\ud83d\ude00a");
    private static final List<Long> NUMBERS = List.of(0L, 0L, 1L, 1L, 2L, 3L, 4L, -1L, -7L, 36L, 97L, 128L, 65536L,
            (long) Integer.MAX_VALUE, (long) Integer.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE);
    private static final List<Double> REALS = List.of(0.0, -0.0, 1.0, -1.5, 0.5, 1e300, Double.NaN, Double.NEGATIVE_INFINITY);

    private final Random random;
    private final Map<Value, Class<?>> objects = new LinkedHashMap<>();

    private Samples(long seed) throws Exception {
        random = new Random(seed);
        List<String> sources = Files.readAllLines(Path.of("objects.txt")).stream().filter(it -> !it.startsWith("#")).toList();
        Files.writeString(Path.of("Makers.java"), "import java.util.*; import java.util.function.*; public class Makers { "
                + "public static java.util.concurrent.Callable<?>[] all = {"
                + sources.stream().map(it -> "() -> " + it).collect(Collectors.joining(",\n")) + "}; }");
        ToolProvider.getSystemJavaCompiler().run(null, null, null, "Makers.java");
        ClassLoader loader = new URLClassLoader(new URL[] {Path.of("").toUri().toURL()});
        Iterator<String> source = sources.iterator();
        for (Callable<?> maker : (Callable<?>[]) loader.loadClass("Makers").getField("all").get(null)) {
            objects.put(new Value(source.next(), maker::call), maker.call().getClass());
        }
    }

    public static void main(String[] arguments) throws Exception {
        Samples samples = new Samples(Long.parseLong(arguments[0]));
        for (String line : Files.readAllLines(Path.of("members.txt"))) {
            Class<?> type = Class.forName(line.split(" ")[0].replace("AbstractStringBuilder", "StringBuilder"));
            Optional<Executable> member = Stream.<Executable>concat(Stream.of(type.getMethods()), Stream.of(type.getConstructors()))
                    .filter(it -> line.endsWith(" " + signature(it))).min(Comparator.comparing(Executable::isSynthetic));
            for (int i = 0; i < Integer.parseInt(arguments[1]); i++) {
                String call = member.isEmpty() ? "// " + line : samples.call(type, member.get()).orElse("// " + line);
                System.out.println(call);
                // Edge values often throw, so look for a call that returns as well.
                for (int tries = 0; tries < 30 && call.contains("catch ("); tries++) {
                    call = samples.call(type, member.get()).orElse(call);
                    System.out.print(call.contains("catch (") ? "" : call + "\n");
                }
            }
        }
    }

    private static String signature(Executable member) {
        Stream<String> types = Stream.of(member.getParameterTypes()).map(Class::getCanonicalName);
        return (member instanceof Method ? member.getName() : "<init>") + types.collect(Collectors.joining(",", "(", ")"));
    }

    private Optional<String> call(Class<?> type, Executable member) throws Exception {
        boolean hasReceiver = member instanceof Method && !Modifier.isStatic(member.getModifiers());
        Value receiver = hasReceiver ? value(type, true) : new Value("", () -> null);
        boolean mayBeLarge = type == Math.class || type == StrictMath.class || MethodType.methodType(type).hasWrappers();
        // The calls are raw, so the bounds of type parameters are kept by hand.
        boolean wantsEnum = type == EnumSet.class || type == EnumMap.class;
        List<Value> values = Stream.of(member.getParameterTypes()).map(it ->
                wantsEnum && it == Class.class ? new Value("Thread.State.class", () -> Thread.State.class) : value(it, mayBeLarge)).toList();
        if (receiver == null || values.stream().anyMatch(Objects::isNull)) {
            return Optional.empty();
        }
        Object self = receiver.make().call();
        Object[] actual = new Object[values.size()];
        String owner = type.getCanonicalName();
        StringBuilder line = new StringBuilder(hasReceiver ? owner + " self = " + receiver.source() + "; " : "");
        for (int i = 0; i < actual.length; i++) {
            actual[i] = values.get(i).make().call();
            line.append(member.getParameterTypes()[i].getCanonicalName() + " a" + i + " = " + values.get(i).source() + "; ");
        }
        String call = (member instanceof Method ? (hasReceiver ? "self" : owner) + "." + member.getName() : "new " + owner)
                + IntStream.range(0, actual.length).mapToObj(i -> "a" + i).collect(Collectors.joining(", ", "(", ")"));
        try {
            Object result = member instanceof Method it ? it.invoke(self, actual) : ((Constructor<?>) member).newInstance(actual);
            Class<?> resultType = member instanceof Method it ? it.getReturnType() : type;
            List<String> facts = new ArrayList<>(List.of("true"));
            observe("result", resultType, result, facts);
            observe("self", hasReceiver ? type : void.class, self, facts);
            for (int i = 0; i < actual.length; i++) {
                observe("a" + i, member.getParameterTypes()[i], actual[i], facts);
            }
            line.append(resultType == void.class ? "" : "var result = ").append(call);
            return Optional.of(line + "; /*@ assert !(" + String.join(" && ", facts) + "); @*/");
        } catch (InvocationTargetException | IllegalArgumentException thrown) {
            // Reflection takes a failure of Class.cast for a bad argument of its own.
            String caught = thrown instanceof IllegalArgumentException ? "ClassCastException" : thrown.getCause().getClass().getName();
            return Optional.of(line + "try { " + call + "; } catch (" + caught + " e) { /*@ assert false; @*/ }");
        }
    }

    /** Adds what can be said of a value in a spec. */
    private static void observe(String name, Class<?> type, Object value, List<String> facts) {
        if (type == void.class) {
            return;
        }
        if (value == null || type.isPrimitive()) {
            boolean isNaN = value instanceof Number number && Double.isNaN(number.doubleValue());
            facts.add(isNaN ? name + " != " + name : name + " == " + literal(value));
        } else if (value instanceof String || value instanceof StringBuilder) {
            facts.add(name + " != null && " + name + ".toString().equals(" + literal(value.toString()) + ")");
        } else if (type.isArray() && type.getComponentType().isPrimitive()) {
            facts.add(name + ".length == " + Array.getLength(value));
            for (int i = 0; i < Math.min(Array.getLength(value), 5); i++) {
                observe(name + "[" + i + "]", type.getComponentType(), Array.get(value, i), facts);
            }
        } else if (type.isArray()) {
            facts.add(name + ".length == " + Array.getLength(value));
        } else if (List.class.isAssignableFrom(type)) {
            List<?> list = (List<?>) value;
            facts.add(name + ".size() == " + list.size());
            IntStream.range(0, list.size()).forEach(i -> observe(name + ".get(" + i + ")", Object.class, list.get(i), facts));
        } else if (Deque.class.isAssignableFrom(type)) {
            facts.add(name + ".size() == " + ((Deque<?>) value).size());
            observe(name + ".peekFirst()", Object.class, ((Deque<?>) value).peekFirst(), facts);
            observe(name + ".peekLast()", Object.class, ((Deque<?>) value).peekLast(), facts);
        } else if (Collection.class.isAssignableFrom(type)) {
            facts.add(name + ".size() == " + ((Collection<?>) value).size());
        } else if (Map.class.isAssignableFrom(type)) {
            facts.add(name + ".size() == " + ((Map<?, ?>) value).size());
            observe(name + ".get(\"a\")", Object.class, ((Map<?, ?>) value).get("a"), facts);
        } else if (MethodType.methodType(type).hasWrappers()) {
            Class<?> primitive = MethodType.methodType(type).unwrap().returnType();
            observe(name + "." + primitive + "Value()", primitive, value, facts);
        } else if (value instanceof Optional<?> optional && type == Optional.class) {
            facts.add(name + ".isPresent() == " + optional.isPresent());
        } else {
            facts.add(name + " != null");
        }
    }

    /** A value of the type, or null if this program has none. */
    private Value value(Class<?> type, boolean mayBeLarge) {
        if (type.isArray() && type.getComponentType().isPrimitive()) {
            List<Value> cells = Stream.generate(() -> value(type.getComponentType(), true)).limit(random.nextInt(4)).toList();
            String source = cells.stream().map(Value::source).collect(Collectors.joining(", ", "{", "}"));
            return new Value("new " + type.getSimpleName() + " " + source, () -> {
                Object array = Array.newInstance(type.getComponentType(), cells.size());
                for (int i = 0; i < cells.size(); i++) {
                    Array.set(array, i, cells.get(i).make().call());
                }
                return array;
            });
        }
        long number = pick(mayBeLarge ? NUMBERS : NUMBERS.subList(0, 11));
        Object value = switch (MethodType.methodType(type).unwrap().returnType().getSimpleName()) {
            case "boolean" -> random.nextBoolean();
            case "byte" -> (byte) number;
            case "short" -> (short) number;
            case "char" -> pick(List.of('a', 'Z', '7', ' ', '\u001f', '\u00e9', '\ud83d'));
            case "int" -> (int) number;
            case "long" -> number;
            case "float" -> pick(REALS).floatValue();
            case "double" -> pick(REALS);
            case "String", "CharSequence" -> pick(WORDS);
            case "Object", "Comparable" -> pick(WORDS.subList(0, 3));
            default -> null;
        };
        if (value != null) {
            return new Value(literal(value), () -> value);
        }
        List<Value> fitting = objects.keySet().stream().filter(it -> type.isAssignableFrom(objects.get(it))
                && it.source().startsWith("EnumSet") == (type == EnumSet.class)).toList();
        return fitting.isEmpty() ? null : pick(fitting);
    }

    private static String literal(Object value) {
        if (value instanceof String text) {
            return text.chars().mapToObj(Samples::escape).collect(Collectors.joining("", "\"", "\""));
        }
        if (value instanceof Character c) {
            return "'" + escape(c) + "'";
        }
        if (value instanceof Float || value instanceof Double) {
            double real = ((Number) value).doubleValue();
            String suffix = value instanceof Float ? "f" : "d";
            return Double.isFinite(real) ? "(" + value + suffix + ")" : "(" + (real > 0 ? 1 : real < 0 ? -1 : 0) + suffix + " / 0)";
        }
        String cast = value instanceof Byte ? "(byte) " : value instanceof Short ? "(short) " : "";
        return value instanceof Number ? "(" + cast + value + (value instanceof Long ? "L)" : ")") : String.valueOf(value);
    }

    private static String escape(int c) {
        return Character.isLetterOrDigit(c) && c < 128 ? Character.toString(c) : String.format(c < 256 ? "\\%03o" : "\\u%04x", c);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
