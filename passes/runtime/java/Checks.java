// The helpers that generated checks call. Each top-level class gets a nested copy of the members that it needs. So
// every name is qualified, the code is Java 8, and each member is a paragraph with no blank line in it.
final class Checks {
    // Thrown when a clause cannot be evaluated at run time. The clause then counts as met.
    static final java.lang.RuntimeException UNKNOWN = new java.lang.UnsupportedOperationException("jvouch cannot run this");

    static boolean isUnknown(java.lang.Throwable thrown) {
        return thrown instanceof java.lang.UnsupportedOperationException && UNKNOWN.getMessage().equals(thrown.getMessage());
    }

    // Other threads may change what the monitor guards, unless this one holds it.
    static <T> T locked(T holder) {
        if (holder != null && !java.lang.Thread.holdsLock(holder)) {
            throw UNKNOWN;
        }
        return holder;
    }

    static final java.lang.ThreadLocal<boolean[]> BUSY = java.lang.ThreadLocal.withInitial(() -> new boolean[1]);

    // A clause that calls methods is not evaluated within another. Otherwise an invariant that calls a pure method
    // would recurse forever.
    static boolean enter() {
        boolean[] busy = BUSY.get();
        return !busy[0] && (busy[0] = true);
    }

    static boolean isBusy() {
        return BUSY.get()[0];
    }

    static void leave() {
        BUSY.get()[0] = false;
    }

    static java.lang.AssertionError violation(java.lang.String clause, java.lang.Throwable cause, java.lang.Object... values) {
        java.lang.StringBuilder message = new java.lang.StringBuilder(clause);
        for (int i = 0; i < values.length; i += 2) {
            message.append(i == 0 ? "\n    with " : ", ").append(values[i]).append(" = ").append(show(values[i + 1], 2));
        }
        java.lang.AssertionError error = new java.lang.AssertionError(message.toString(), cause);
        java.lang.StackTraceElement[] trace = error.getStackTrace();
        int first = 0;
        while (first < trace.length && (trace[first].getClassName().endsWith("$Checks") || trace[first].getMethodName().startsWith("$"))) {
            first++;
        }
        error.setStackTrace(java.util.Arrays.copyOfRange(trace, first, trace.length));
        return error;
    }

    // These overloads save each check the code that would build an array of arguments.
    static java.lang.AssertionError violation(java.lang.String clause, java.lang.Throwable cause) {
        return violation(clause, cause, new java.lang.Object[] {});
    }

    static java.lang.AssertionError violation(java.lang.String clause, java.lang.Throwable cause, java.lang.String name1, java.lang.Object value1) {
        return violation(clause, cause, new java.lang.Object[] {name1, value1});
    }

    static java.lang.AssertionError violation(java.lang.String clause, java.lang.Throwable cause, java.lang.String name1, java.lang.Object value1, java.lang.String name2, java.lang.Object value2) {
        return violation(clause, cause, new java.lang.Object[] {name1, value1, name2, value2});
    }

    static java.lang.AssertionError violation(java.lang.String clause, java.lang.Throwable cause, java.lang.String name1, java.lang.Object value1, java.lang.String name2, java.lang.Object value2, java.lang.String name3, java.lang.Object value3) {
        return violation(clause, cause, new java.lang.Object[] {name1, value1, name2, value2, name3, value3});
    }

    static void undefined(java.lang.Exception thrown, java.lang.String place, java.lang.String clause) {
        if (!isUnknown(thrown)) {
            throw violation(place + ": [undefined] " + clause + " throws " + thrown, thrown);
        }
    }

    // Shows a value without running any of the program's code, since its objects may be in a broken state.
    static java.lang.String show(java.lang.Object value, int depth) {
        if (value instanceof java.lang.String) {
            return "\"" + value + "\"";
        }
        if (value instanceof java.lang.Enum) {
            return ((java.lang.Enum<?>) value).name();
        }
        if (value == null || value instanceof java.lang.Boolean || value instanceof java.lang.Character
                || value instanceof java.lang.Number && value.getClass().getClassLoader() == null) {
            return java.lang.String.valueOf(value);
        }
        if (!value.getClass().isArray() || depth == 0) {
            return value.getClass().getSimpleName() + "@" + java.lang.Integer.toHexString(java.lang.System.identityHashCode(value));
        }
        java.util.StringJoiner elements = new java.util.StringJoiner(", ", "[", "]");
        for (int i = 0; i < java.lang.reflect.Array.getLength(value) && i <= 20; i++) {
            elements.add(i == 20 ? "..." : show(java.lang.reflect.Array.get(value, i), depth - 1));
        }
        return elements.toString();
    }

    @java.lang.SuppressWarnings("unchecked")
    static <T extends java.lang.Throwable> java.lang.RuntimeException rethrow(java.lang.Throwable thrown) throws T {
        throw (T) thrown;
    }

    static java.math.BigInteger big(long value) {
        return java.math.BigInteger.valueOf(value);
    }

    static long clamp(java.math.BigInteger value) {
        return value.bitLength() < 64 ? value.longValue() : value.signum() * java.lang.Long.MAX_VALUE;
    }

    // Counts the values in a quantifier's range, and gives up on the clause if there are too many.
    static long rounds(long first, long last) {
        if (first <= last && (last - first < 0 || last - first >= 1 << 24)) {
            throw UNKNOWN;
        }
        return first <= last ? last - first + 1 : 0;
    }

    // Integers in a sequence are BigIntegers.
    static boolean same(java.lang.Object left, java.lang.Object right) {
        return left == right || (left instanceof java.math.BigInteger || left instanceof java.lang.Boolean) && left.equals(right);
    }

    static boolean sameSequence(java.lang.Object[] left, java.lang.Object[] right) {
        boolean equal = left.length == right.length;
        for (int i = 0; equal && i < left.length; i++) {
            equal = same(left[i], right[i]);
        }
        return equal;
    }

    static java.lang.Object[] concatenation(java.lang.Object[] left, java.lang.Object[] right) {
        java.lang.Object[] both = java.util.Arrays.copyOf(left, left.length + right.length);
        java.lang.System.arraycopy(right, 0, both, left.length, right.length);
        return both;
    }

    static java.lang.Object[] subsequence(java.lang.Object[] all, int from, int to) {
        if (from < to && (from < 0 || to > all.length)) {
            throw UNKNOWN;
        }
        return from < to ? java.util.Arrays.copyOfRange(all, from, to) : new java.lang.Object[0];
    }

    static java.lang.Object[] reversal(java.lang.Object[] all) {
        java.lang.Object[] copy = all.clone();
        java.util.Collections.reverse(java.util.Arrays.asList(copy));
        return copy;
    }

    static java.lang.Object[] replacing(java.lang.Object[] all, int index, java.lang.Object value) {
        java.lang.Object[] copy = all.clone();
        copy[index] = value;
        return copy;
    }

    static boolean hasNoNull(java.lang.Object[] array) {
        return array != null && !java.util.Arrays.asList(array).contains(null);
    }

    // Copies what is reachable from a value within this many steps, for \old under a quantifier.
    static void remember(java.util.Map<java.lang.Object, java.lang.Object> heap, java.lang.Object value, int steps) {
        if (value == null || steps == 0) {
            return;
        }
        java.lang.Iterable<java.lang.Object> reached = java.util.Collections.emptyList();
        if (value.getClass().isArray()) {
            int length = java.lang.reflect.Array.getLength(value);
            java.lang.Object copy = java.lang.reflect.Array.newInstance(value.getClass().getComponentType(), length);
            java.lang.System.arraycopy(value, 0, copy, 0, length);
            heap.put(value, copy);
            reached = copy instanceof java.lang.Object[] ? java.util.Arrays.asList((java.lang.Object[]) copy) : reached;
        } else {
            java.util.Map<java.lang.String, java.lang.Object> fields = new java.util.HashMap<>();
            for (java.lang.Class<?> owner = value.getClass(); owner.getClassLoader() != null; owner = owner.getSuperclass()) {
                for (java.lang.reflect.Field field : owner.getDeclaredFields()) {
                    if (!java.lang.reflect.Modifier.isStatic(field.getModifiers())) {
                        fields.put(owner.getName() + "." + field.getName(), readField(value, owner.getName(), field.getName()));
                    }
                }
            }
            heap.put(value, fields);
            reached = fields.values();
        }
        for (java.lang.Object next : reached) {
            remember(heap, next, steps - 1);
        }
    }

    static final class Values extends java.util.ArrayList<java.lang.Object> {
        private static final long serialVersionUID = 1;
    }

    static final class Heap extends java.util.IdentityHashMap<java.lang.Object, java.lang.Object> {
        private static final long serialVersionUID = 1;
        Heap() {
            super(2);
        }
    }

    static java.lang.Object rememberedField(java.lang.Object fields, java.lang.String name) {
        return ((java.util.Map<?, ?>) fields).get(name);
    }

    static java.lang.Object remembered(java.util.Map<java.lang.Object, java.lang.Object> heap, java.lang.Object value) {
        java.lang.Object copy = heap.get(java.util.Objects.requireNonNull(value));
        if (copy == null) {
            throw UNKNOWN;
        }
        return copy;
    }

    // An inherited clause may name what only its own class can see.
    static java.lang.Object readField(java.lang.Object receiver, java.lang.String owner, java.lang.String name) {
        java.lang.reflect.Field field;
        try {
            field = java.lang.Class.forName(owner).getDeclaredField(name);
            field.setAccessible(true);
        } catch (java.lang.ReflectiveOperationException | java.lang.RuntimeException closed) {
            throw UNKNOWN;
        }
        try {
            return field.get(receiver);
        } catch (java.lang.IllegalAccessException closed) {
            throw UNKNOWN;
        }
    }

    static java.lang.Object callMethod(java.lang.Object receiver, java.lang.String owner, java.lang.String signature, java.lang.Object... arguments) {
        java.lang.reflect.Method found = null;
        try {
            for (java.lang.reflect.Method method : java.lang.Class.forName(owner).getDeclaredMethods()) {
                java.lang.StringBuilder spelled = new java.lang.StringBuilder(method.getName());
                for (java.lang.Class<?> parameter : method.getParameterTypes()) {
                    spelled.append(' ').append(parameter.getName());
                }
                found = signature.contentEquals(spelled) ? method : found;
            }
            found.setAccessible(true);
        } catch (java.lang.ReflectiveOperationException | java.lang.RuntimeException closed) {
            throw UNKNOWN;
        }
        try {
            return found.invoke(receiver, arguments);
        } catch (java.lang.ReflectiveOperationException failure) {
            throw rethrow(failure.getCause() == null ? UNKNOWN : failure.getCause());
        }
    }

    // Interfaces and records cannot gain instance fields, so their ghost state is kept in a weak identity map.
    static final java.util.Map<Key, java.util.Map<java.lang.String, java.lang.Object>> CELLS = new java.util.HashMap<>();

    static final java.lang.ref.ReferenceQueue<java.lang.Object> COLLECTED = new java.lang.ref.ReferenceQueue<>();

    static final class Key extends java.lang.ref.WeakReference<java.lang.Object> {
        final int hash;
        Key(java.lang.Object owner) {
            super(owner, COLLECTED);
            hash = java.lang.System.identityHashCode(owner);
        }
        @java.lang.Override public int hashCode() {
            return hash;
        }
        @java.lang.Override public boolean equals(java.lang.Object other) {
            return this == other || get() != null && get() == ((Key) other).get();
        }
    }

    static synchronized java.lang.Object cell(java.lang.Object owner, java.lang.String name, java.lang.Object initial) {
        for (java.lang.Object gone = COLLECTED.poll(); gone != null; gone = COLLECTED.poll()) {
            CELLS.remove(gone);
        }
        return CELLS.computeIfAbsent(new Key(owner), key -> new java.util.HashMap<>()).computeIfAbsent(name, key -> initial);
    }
}
