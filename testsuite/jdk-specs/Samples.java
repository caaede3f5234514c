import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.*;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Calls methods of the JDK on edge values, and prints for each call a line of Java that repeats it and asserts that the
 * observed outcome cannot happen. The arguments are a seed, the calls for each method, and the names of the methods.
 */
public final class Samples {
    private record Value(String source, Supplier<Object> make) { }

    private static final List<Class<?>> STATICS = List.of(Math.class, Integer.class, Long.class, Short.class, Byte.class,
            Character.class, Boolean.class, Float.class, Double.class, String.class, Arrays.class, Objects.class);
    private static final List<String> WORDS = List.of("", "a", "ab", " ab ", "abab", "-12", "true", "\u00df", "\ud83d\ude00a");
    private static final List<Long> NUMBERS = List.of(0L, 0L, 1L, 1L, 2L, 3L, 4L, -1L, -7L, 36L, 97L, 128L, 65536L,
            (long) Integer.MAX_VALUE, (long) Integer.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE);
    private static final List<Double> REALS = List.of(0.0, -0.0, 1.0, -1.5, 0.5, 1e300, Double.NaN, Double.NEGATIVE_INFINITY);

    private final Random random;

    private Samples(long seed) {
        random = new Random(seed);
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Samples samples = new Samples(Long.parseLong(arguments[0]));
        List<String> names = List.of(arguments).subList(2, arguments.length);
        List<Class<?>> types = new ArrayList<>(STATICS);
        types.addAll(List.of(StringBuilder.class, List.class, Deque.class, Set.class, Map.class, Optional.class));
        for (Class<?> type : types) {
            List<Method> methods = Stream.of(type.getMethods()).sorted(Comparator.comparing(Method::toString)).toList();
            for (Method method : methods) {
                boolean isWanted = names.contains(method.getName()) && method.getDeclaringClass() != Object.class;
                boolean isCopy = method.isBridge() && method.getReturnType() != String.class && !method.getReturnType().isPrimitive();
                for (int i = 0; isWanted && !isCopy && i < Integer.parseInt(arguments[1]); i++) {
                    samples.print(type, method);
                }
            }
        }
    }

    private void print(Class<?> type, Method method) throws ReflectiveOperationException {
        boolean isStatic = Modifier.isStatic(method.getModifiers());
        Value receiver = isStatic ? new Value(type.getName(), () -> null) : receiver(type);
        boolean mayBeLarge = type == Math.class || Number.class.isAssignableFrom(type);
        List<Value> values = Stream.of(method.getParameterTypes()).map(it -> value(it, mayBeLarge)).toList();
        if (receiver == null || values.stream().anyMatch(Objects::isNull) || method.isBridge() && method.getName().equals("compareTo")) {
            return;
        }
        Object self = receiver.make().get();
        Object[] actual = values.stream().map(it -> it.make().get()).toArray();
        StringBuilder line = new StringBuilder(isStatic ? "" : "var self = " + receiver.source() + "; ");
        for (int i = 0; i < actual.length; i++) {
            line.append(method.getParameterTypes()[i].getCanonicalName() + " a" + i + " = " + values.get(i).source() + "; ");
        }
        String call = (isStatic ? receiver.source() : "self") + "." + method.getName()
                + IntStream.range(0, actual.length).mapToObj(i -> "a" + i).collect(Collectors.joining(", ", "(", ")"));
        try {
            Object result = method.invoke(self, actual);
            List<String> facts = new ArrayList<>(List.of("true"));
            observe("result", method.getReturnType(), result, facts);
            observe("self", isStatic ? void.class : type, self, facts);
            for (int i = 0; i < actual.length; i++) {
                observe("a" + i, actual[i].getClass().isArray() ? actual[i].getClass() : void.class, actual[i], facts);
            }
            line.append(method.getReturnType() == void.class ? "" : "var result = ").append(call);
            System.out.println(line + "; /*@ assert !(" + String.join(" && ", facts) + "); @*/");
        } catch (InvocationTargetException thrown) {
            String caught = thrown.getCause().getClass().getName();
            System.out.println(line + "try { " + call + "; } catch (" + caught + " e) { /*@ assert false; @*/ }");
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
        } else if (type == List.class) {
            List<?> list = (List<?>) value;
            facts.add(name + ".size() == " + list.size());
            IntStream.range(0, list.size()).forEach(i -> observe(name + ".get(" + i + ")", Object.class, list.get(i), facts));
        } else if (type == Deque.class) {
            facts.add(name + ".size() == " + ((Deque<?>) value).size());
            observe(name + ".peekFirst()", Object.class, ((Deque<?>) value).peekFirst(), facts);
            observe(name + ".peekLast()", Object.class, ((Deque<?>) value).peekLast(), facts);
        } else if (type == Set.class) {
            facts.add(name + ".size() == " + ((Set<?>) value).size());
        } else if (type == Map.class) {
            facts.add(name + ".size() == " + ((Map<?, ?>) value).size());
            observe(name + ".get(\"a\")", Object.class, ((Map<?, ?>) value).get("a"), facts);
        }
    }

    private Value receiver(Class<?> type) {
        List<String> words = pick(List.of(List.of(), List.of("a"), List.of("ab", "a")));
        String listed = words.stream().map(Samples::literal).collect(Collectors.joining(", ", "List.<Object>of(", ")"));
        String word = pick(WORDS);
        return switch (type.getSimpleName()) {
            case "String" -> value(type, false);
            case "StringBuilder" -> new Value("new StringBuilder(" + literal(word) + ")", () -> new StringBuilder(word));
            case "List" -> new Value("new ArrayList<Object>(" + listed + ")", () -> new ArrayList<>(words));
            case "Deque" -> new Value("new ArrayDeque<Object>(" + listed + ")", () -> new ArrayDeque<>(words));
            case "Set" -> new Value("new HashSet<Object>(" + listed + ")", () -> new HashSet<>(words));
            case "Map" -> new Value("new HashMap<Object, Object>(Map.of(\"a\", \"ab\"))", () -> new HashMap<>(Map.of("a", "ab")));
            case "Optional" -> words.isEmpty() ? new Value("Optional.empty()", Optional::empty)
                    : new Value("Optional.<Object>of(\"a\")", () -> Optional.of("a"));
            default -> {
                Value primitive = value(java.lang.invoke.MethodType.methodType(type).unwrap().returnType(), true);
                yield primitive == null ? null : new Value("(" + type.getName() + ") " + primitive.source(), primitive.make());
            }
        };
    }

    /** A value of the type, or null if this program has none. */
    private Value value(Class<?> type, boolean mayBeLarge) {
        if (type.isArray() && type.getComponentType().isPrimitive()) {
            List<Value> cells = Stream.generate(() -> value(type.getComponentType(), true)).limit(random.nextInt(4)).toList();
            String source = cells.stream().map(Value::source).collect(Collectors.joining(", ", "{", "}"));
            return new Value(source, () -> {
                Object array = Array.newInstance(type.getComponentType(), cells.size());
                IntStream.range(0, cells.size()).forEach(i -> Array.set(array, i, cells.get(i).make().get()));
                return array;
            });
        }
        long number = pick(mayBeLarge ? NUMBERS : NUMBERS.subList(0, 11));
        Object value = switch (type.getSimpleName()) {
            case "boolean" -> random.nextBoolean();
            case "byte" -> (byte) number;
            case "short" -> (short) number;
            case "char" -> pick(List.of('a', 'Z', '7', ' ', '\u001f', '\u00e9', '\ud83d'));
            case "int" -> (int) number;
            case "long" -> number;
            case "float" -> pick(REALS).floatValue();
            case "double" -> pick(REALS);
            case "String", "CharSequence" -> pick(WORDS);
            case "Object" -> pick(WORDS.subList(0, 3));
            default -> null;
        };
        return value == null ? null : new Value(literal(value), () -> value);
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
