import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;

/** Runs generated programs, and prints how often each of their claims was true and false. */
final class Oracle {
    private static final int RUNS = 400;
    private static final int[] EXTREMES = {Integer.MIN_VALUE, Integer.MAX_VALUE, Integer.MIN_VALUE + 1, 1 << 30, 127, 128, 255, 65535, -129, 100};
    private static final Random RANDOM = new Random();
    private static final Map<Integer, int[]> COUNTS = new TreeMap<>();
    private static final RuntimeException NOT_ADMITTED = new RuntimeException();
    private static RuntimeException fault;

    /** How many generated methods are running. */
    static int depth;
    /** The cells and arrays of this run. */
    static final List<Object> objects = new ArrayList<>();

    private record Heap(Class<?> program, Map<List<Object>, Object> values) {}

    private Oracle() {}

    public static void main(String[] programs) throws ReflectiveOperationException {
        for (String program : programs) {
            RANDOM.setSeed(program.hashCode());
            COUNTS.clear();
            fault = null;
            var run = Class.forName(program).getDeclaredMethod("run");
            for (int i = 0; i < RUNS; i++) {
                objects.clear();
                try {
                    run.invoke(null);
                } catch (InvocationTargetException ended) {
                    if (ended.getCause() != NOT_ADMITTED && fault == null && !(ended.getCause() instanceof IllegalStateException)) {
                        throw ended;
                    }
                }
            }
            StringBuilder line = new StringBuilder(fault == null ? "-" : fault.getClass().getSimpleName());
            COUNTS.forEach((claim, seen) -> line.append(seen[2] > 0 ? "" : " " + claim + ":" + seen[0] + ":" + seen[1]));
            System.out.println(line);
        }
    }

    static void see(int claim, boolean holds) {
        COUNTS.computeIfAbsent(claim, it -> new int[3])[holds ? 0 : 1]++;
    }

    /** The claim's value does not fit a long, so nothing is known of it. */
    static void spoil(int claim) {
        COUNTS.computeIfAbsent(claim, it -> new int[3])[2]++;
    }

    static void admit(boolean precondition) {
        if (depth == 0 && !precondition) {
            throw NOT_ADMITTED;
        }
    }

    static RuntimeException escaped(RuntimeException thrown) {
        fault = thrown;
        return thrown;
    }

    static int below(int end) {
        return RANDOM.nextInt(end);
    }

    static boolean coin() {
        return below(3) == 0;
    }

    @SafeVarargs
    static <T> T any(T... choices) {
        return choices[below(choices.length)];
    }

    static int number() {
        return switch (below(10)) {
            case 0, 1 -> EXTREMES[below(EXTREMES.length)];
            case 2 -> RANDOM.nextInt();
            default -> below(9) - 3;
        };
    }

    static int[] array() {
        int[] array = new int[3 + below(3)];
        Arrays.setAll(array, index -> number());
        objects.add(array);
        return array;
    }

    static boolean quantified(boolean isUniversal, int[] array, int end, String relation, long value) {
        long matches = Arrays.stream(array, 0, end).filter(it -> switch (relation) {
            case "<" -> it < value;
            case "<=" -> it <= value;
            case "==" -> it == value;
            case "!=" -> it != value;
            case ">" -> it > value;
            default -> it >= value;
        }).count();
        return isUniversal ? matches == end : matches > 0;
    }

    /** The value of every location, by its object and its name. */
    static Object heap(Class<?> program) {
        Map<List<Object>, Object> values = new HashMap<>();
        try {
            values.put(Arrays.asList(null, "s"), program.getDeclaredField("s").get(null));
            for (Object object : objects) {
                if (object instanceof int[] array) {
                    for (int i = 0; i < array.length; i++) {
                        values.put(List.of(object, String.valueOf(i)), array[i]);
                    }
                    continue;
                }
                Class<?> parent = object.getClass().getSuperclass();
                for (Field field : (parent == Object.class ? object.getClass() : parent).getDeclaredFields()) {
                    values.put(List.of(object, field.getName()), field.getType() == boolean.class ? null : field.get(object));
                }
            }
        } catch (ReflectiveOperationException impossible) {
            throw new AssertionError(impossible);
        }
        return new Heap(program, values);
    }

    /** Whether nothing has changed but these locations, each given as an object and a name. */
    static boolean keeps(Object earlier, Object... frame) {
        Heap before = (Heap) earlier;
        Map<List<Object>, Object> now = ((Heap) heap(before.program)).values;
        return before.values.keySet().stream().allMatch(location -> {
            for (int i = 0; i < frame.length; i += 2) {
                if (frame[i] == location.get(0) && (frame[i + 1].equals("*") || frame[i + 1].equals(location.get(1)))) {
                    return true;
                }
            }
            return Objects.equals(before.values.get(location), now.get(location));
        });
    }
}
