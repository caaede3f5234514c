import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.text.ParsePosition;
import java.util.*;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One call of a member, with all that was seen of it. Operand 0 is the receiver, or null. */
final class Call {
    private static final int MOST_ELEMENTS = 100;

    final Member member;
    final List<Value> values;
    final Object[] operands;
    final List<Integer> written = new ArrayList<>();
    final List<Probe.Run> runs;
    Object result;
    Throwable thrown;
    private final Facts before;
    private final Facts after;

    Call(Member member, List<Value> values) throws Exception {
        this.member = member;
        this.values = values;
        operands = new Object[values.size()];
        for (int i = 0; i < operands.length; i++) {
            operands[i] = values.get(i).maker().call();
        }
        before = facts();
        List<Object> states = Arrays.stream(operands).map(Call::state).toList();
        Probe.RUNS.clear();
        Probe.audited = new Probe.Run(operands[0], member.target().getName());
        try {
            result = repeat();
        } catch (InvocationTargetException failure) {
            thrown = failure.getCause();
        } catch (IllegalArgumentException failure) {
            // Reflection takes some failures, such as that of Class.cast, for a bad argument of its own.
            thrown = failure.getCause() != null ? failure.getCause() : new ClassCastException();
        }
        Probe.audited = null;
        runs = List.copyOf(Probe.RUNS);
        IntStream.range(0, operands.length).filter(i -> !Objects.equals(states.get(i), state(operands[i]))).forEach(written::add);
        after = thrown == null && isReplayable() ? facts().add("result", member.result(), result) : null;
    }

    /** Calls the member again, on the same objects. */
    Object repeat() throws ReflectiveOperationException {
        return member.invoke(operands[0], Arrays.copyOfRange(operands, 1, operands.length));
    }

    static String name(int operand) {
        return operand == 0 ? "self" : "a" + (operand - 1);
    }

    Class<?> type(int operand) {
        return operand > 0 ? member.parameters().get(operand - 1) : member.hasReceiver() ? member.owner() : void.class;
    }

    /** Whether null was passed for a parameter that the spec calls non-null. */
    boolean isGivenBadNull() {
        return IntStream.range(1, operands.length).anyMatch(i -> operands[i] == null && !member.is("nullable-" + name(i)));
    }

    /** Whether a sorted collection was asked for a key that it cannot compare with its own. */
    boolean isGivenForeignKey() {
        return thrown instanceof ClassCastException && (operands[0] instanceof Collection || operands[0] instanceof Map)
                && operands.length > 1 && operands[1] instanceof Comparable;
    }

    boolean isReplayable() {
        return !isGivenBadNull() && !isGivenForeignKey() && values.stream().allMatch(Value::isReplayable);
    }

    private Facts facts() {
        Facts facts = new Facts();
        for (int i = 0; i < operands.length && isReplayable(); i++) {
            facts.add(name(i), type(i), operands[i]);
        }
        return facts;
    }

    /** A copy of the part of an object's state that specs speak of. */
    private static Object state(Object object) {
        try {
            if (object instanceof Collection<?> collection && collection.size() < MOST_ELEMENTS) {
                List<String> elements = Arrays.stream(collection.toArray()).map(Call::shallow).toList();
                return object instanceof List || object instanceof Deque ? elements : new TreeSet<>(elements);
            } else if (object instanceof Map<?, ?> map) {
                return map.entrySet().stream().map(Call::shallow).collect(Collectors.toSet());
            } else if (object != null && object.getClass().isArray()) {
                return IntStream.range(0, Array.getLength(object)).mapToObj(i -> shallow(Array.get(object, i))).toList();
            } else if (object instanceof Date date) {
                return date.getTime();
            }
            boolean isText = object instanceof CharSequence || object instanceof BitSet || object instanceof ParsePosition;
            return isText ? object.toString() : null;
        } catch (RuntimeException broken) {
            return "broken";
        }
    }

    private static String shallow(Object element) {
        if (element instanceof Map.Entry<?, ?> entry) {
            return shallow(entry.getKey()) + "=" + shallow(entry.getValue());
        }
        return isPlain(element) ? String.valueOf(element) : "#" + System.identityHashCode(element);
    }

    /** Whether the object is no more than its value. */
    static boolean isPlain(Object object) {
        return object == null || object instanceof String || object instanceof Boolean || object instanceof Character
                || object instanceof Comparable && (object instanceof Number || object.getClass().getPackageName().equals("java.time"));
    }

    /** The body of a method that makes the same call, and asserts that what was seen cannot happen. */
    String client() {
        StringBuilder text = new StringBuilder();
        for (int i = member.hasReceiver() ? 0 : 1; i < operands.length; i++) {
            text.append(values.get(i).declare(type(i), name(i)));
        }
        text.append("/*@ assume " + before + "; @*/ ");
        if (thrown == null) {
            return text + (member.result() == void.class ? "" : "var result = ") + member.use() + "; /*@ assert !(" + after + "); @*/";
        }
        Class<?> caught = thrown.getClass();
        while (!Modifier.isPublic(caught.getModifiers())) {
            caught = caught.getSuperclass();
        }
        return text + "try { " + member.use() + "; } catch (" + caught.getCanonicalName() + " e) { /*@ assert false; @*/ }";
    }

    @Override
    public String toString() {
        String arguments = values.stream().skip(1).map(Value::toString).collect(Collectors.joining(", ", "(", ")"));
        return (member.hasReceiver() ? "on " + values.get(0) + " with " : "with ") + arguments;
    }
}
