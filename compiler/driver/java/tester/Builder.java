package jvouch.tester;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds one input as a client could, by constructors and calls, and writes down the Java that does the same. */
final class Builder {
    /** A value, and a Java expression for it. */
    record Built(Object value, String java) {}

    /** No input came of these choices. */
    static final class Discarded extends RuntimeException {
        private static final long serialVersionUID = 1;

        Discarded() {
            super(null, null, false, false);
        }
    }

    private static final int DEEPEST = 4;
    private static final int LONGEST_MODEL_ARRAY = 1 << 16;
    private static final List<Class<?>> CONTAINERS = List.of(ArrayList.class, LinkedHashSet.class, ArrayDeque.class,
            LinkedHashMap.class, LinkedList.class, TreeSet.class, TreeMap.class);
    private static final Map<Class<?>, List<Executable>> MEMBERS = new HashMap<>();

    final List<String> statements = new ArrayList<>();
    private final Plan plan;
    private final Choices choices;
    private final Map<String, String> model;
    private final List<Built> objects = new ArrayList<>();
    private final Map<String, Built> byNumber = new HashMap<>();

    Builder(Plan plan, Choices choices, Map<String, String> model) {
        this.plan = plan;
        this.choices = choices;
        this.model = model;
    }

    static String name(Class<?> type) {
        String name = type.getCanonicalName() == null ? type.getName() : type.getCanonicalName();
        return name.replaceFirst("^java\\.lang\\.(?=[A-Z])", "");
    }

    private static Class<?> erasure(Type type) {
        if (type instanceof ParameterizedType applied) {
            return erasure(applied.getRawType());
        }
        if (type instanceof GenericArrayType array) {
            return erasure(array.getGenericComponentType()).arrayType();
        }
        if (type instanceof TypeVariable<?> variable) {
            return erasure(variable.getBounds()[0]);
        }
        return type instanceof WildcardType wildcard ? erasure(wildcard.getUpperBounds()[0]) : (Class<?>) type;
    }

    /** A value for the parameter, field or element that the model knows as {@code key}. */
    Built value(Type generic, String key, boolean mayBeNull, int depth) throws ReflectiveOperationException {
        Class<?> type = erasure(generic);
        String given = model.get(key);
        if (type.isPrimitive()) {
            return literal(given == null ? Literals.draw(type, choices) : Literals.parse(type, given));
        }
        if (given == null ? mayBeNull && (depth >= DEEPEST || choices.chance(8 + 12 * depth)) : given.equals("#0")) {
            return new Built(null, "(" + name(type) + ") null");
        }
        if (byNumber.containsKey(given) && type.isInstance(byNumber.get(given).value)) {
            return byNumber.get(given);
        }
        List<Built> aliases = objects.stream().filter(it -> type.isInstance(it.value) && generic == type).toList();
        if (given == null && !aliases.isEmpty() && choices.chance(25)) {
            return choices.oneOf(aliases);
        }
        if (depth > 2 * DEEPEST) {
            throw new Discarded();
        }
        return fresh(generic, type, given == null ? "" : given, depth);
    }

    private static Built literal(Object value) {
        return new Built(value, Literals.spell(value));
    }

    private Built fresh(Type generic, Class<?> type, String number, int depth) throws ReflectiveOperationException {
        if (type.isArray()) {
            return array(generic instanceof GenericArrayType it ? it.getGenericComponentType() : type.getComponentType(), number, depth);
        }
        if (type.isEnum() && type.getEnumConstants().length > 0) {
            Enum<?> constant = (Enum<?>) choices.oneOf(Arrays.asList(type.getEnumConstants()));
            return new Built(constant, name(type) + "." + constant.name());
        }
        boolean isNumber = type.isAssignableFrom(Integer.class) && (generic != Object.class || !choices.chance(40));
        if (isNumber || Literals.unboxed(type).isPrimitive()) {
            return literal(Literals.draw(isNumber ? int.class : Literals.unboxed(type), choices));
        }
        if (type.isAssignableFrom(String.class)) {
            return literal(Literals.drawString(choices));
        }
        if (type == StringBuilder.class) {
            String text = Literals.drawString(choices);
            return declare(type, new StringBuilder(text), "new StringBuilder(" + Literals.spell(text) + ")", number);
        }
        Type[] arguments = generic instanceof ParameterizedType it ? it.getActualTypeArguments() : new Type[] {Integer.class, Integer.class};
        if (type == Optional.class) {
            Built content = choices.chance(60) ? value(arguments[0], "", false, depth + 1) : new Built(null, "null");
            return declare(type, Optional.ofNullable(content.value), "java.util.Optional.ofNullable(" + content.java + ")", number);
        }
        Optional<Class<?>> container = CONTAINERS.stream().filter(type::isAssignableFrom).findFirst();
        return container.isPresent() ? container(container.get(), arguments, number, depth) : object(type, number, depth);
    }

    private Built declare(Class<?> type, Object value, String java, String number) {
        String simple = type.isArray() ? "array" : type.getSimpleName().toLowerCase(Locale.ROOT);
        Built built = new Built(value, simple + (objects.size() + 1));
        statements.add(name(type) + " " + built.java + " = " + java + ";");
        objects.add(built);
        byNumber.put(number, built);
        return built;
    }

    private Built array(Type element, String number, int depth) throws ReflectiveOperationException {
        long given = Long.parseLong(model.getOrDefault(number + ".length", "-1"));
        if (given > LONGEST_MODEL_ARRAY) {
            throw new Discarded();
        }
        List<Built> elements = new ArrayList<>();
        while (given < 0 ? elements.size() < 12 && choices.chance(75) : elements.size() < given) {
            elements.add(value(element, number + "." + elements.size(), true, depth + 1));
        }
        // Many contracts ask for a sorted array, which chance would seldom give.
        if (given < 0 && erasure(element).isPrimitive() && choices.chance(30)) {
            elements.sort(Comparator.comparingDouble(it -> it.value instanceof Number value ? value.doubleValue() : 0));
        }
        Object array = Array.newInstance(erasure(element), elements.size());
        for (int i = 0; i < elements.size(); i++) {
            Array.set(array, i, elements.get(i).value);
        }
        return declare(array.getClass(), array, "{" + spell(elements) + "}", number);
    }

    @SuppressWarnings("unchecked")
    private Built container(Class<?> type, Type[] arguments, String number, int depth) throws ReflectiveOperationException {
        Built built = declare(type, type.getConstructor().newInstance(), "new " + name(type) + "()", number);
        for (int size = 0; size < 8 && choices.chance(65); size++) {
            Built first = value(arguments[0], "", false, depth + 1);
            if (built.value instanceof Map) {
                Built second = value(arguments[1], "", false, depth + 1);
                ((Map<Object, Object>) built.value).put(first.value, second.value);
                statements.add(built.java + ".put(" + first.java + ", " + second.java + ");");
            } else {
                ((Collection<Object>) built.value).add(first.value);
                statements.add(built.java + ".add(" + first.java + ");");
            }
        }
        return built;
    }

    /** The constructors and methods that may be called, in an order that is the same on every JVM. */
    private List<Executable> members(Class<?> type) {
        Stream<Class<?>> lineage = Stream.iterate(type, it -> it != null && it.getClassLoader() != null, Class::getSuperclass);
        Stream<Executable> all = Stream.concat(Stream.of(type.getDeclaredConstructors()), lineage.flatMap(it -> Stream.of(it.getDeclaredMethods())));
        return MEMBERS.computeIfAbsent(type, unused -> all.filter(it -> {
            String name = it instanceof Method ? it.getName() : "<init>";
            return !it.isSynthetic() && !name.startsWith("$") && !Modifier.isPrivate(it.getModifiers())
                    && !plan.unguarded.contains(it.getDeclaringClass().getName() + "." + name) && it.trySetAccessible();
        }).sorted(Comparator.comparingInt(Executable::getParameterCount).thenComparing(Executable::toString)).toList());
    }

    private Built object(Class<?> declared, String number, int depth) throws ReflectiveOperationException {
        List<Executable> makers = new ArrayList<>();
        for (String name : plan.subclasses.getOrDefault(declared.getName(), List.of())) {
            Class<?> type = Class.forName(name, false, Builder.class.getClassLoader());
            boolean isConcrete = !Modifier.isAbstract(type.getModifiers());
            List<Executable> constructors = members(type).stream().filter(it -> isConcrete && it instanceof Constructor).toList();
            makers.addAll(!constructors.isEmpty() ? constructors : members(type).stream().filter(it ->
                    it instanceof Method method && Modifier.isStatic(it.getModifiers()) && method.getReturnType() == type).toList());
        }
        if (makers.isEmpty()) {
            throw new Discarded();
        }
        Executable maker = choices.oneOf(makers);
        List<Built> arguments = arguments(maker, List.of(), depth + 1);
        Object made = Optional.ofNullable(invoke(maker, null, arguments)).orElseThrow(Discarded::new);
        Built built = declare(maker.getDeclaringClass(), made, spellCall(maker, null, arguments), number);
        List<Executable> methods = members(maker.getDeclaringClass()).stream().filter(it -> it instanceof Method && !Modifier.isStatic(it.getModifiers())).toList();
        for (int calls = 0; depth < 2 && calls < 8 && !methods.isEmpty() && choices.chance(60); calls++) {
            use(built, choices.oneOf(methods), depth);
        }
        setFields(built, number, depth);
        return built;
    }

    /** Calls a method to take the object to another state. One that turns its arguments down has changed nothing. */
    private void use(Built receiver, Executable method, int depth) throws ReflectiveOperationException {
        List<Built> arguments = arguments(method, List.of(), depth + 2);
        try {
            invoke(method, receiver, arguments);
            statements.add(spellCall(method, receiver, arguments) + ";");
        } catch (InvocationTargetException thrown) {
            if (!Verdict.isRefusal(thrown.getCause())) {
                throw thrown;
            }
        }
    }

    private void setFields(Built object, String number, int depth) throws ReflectiveOperationException {
        for (Class<?> owner = object.value.getClass(); owner.getClassLoader() != null; owner = owner.getSuperclass()) {
            for (Field field : Stream.of(owner.getDeclaredFields()).sorted(Comparator.comparing(Field::getName)).toList()) {
                String key = number + "." + field.getName();
                Boolean mayBeNull = plan.openFields.get(owner.getName() + "." + field.getName());
                boolean isWanted = model.containsKey(key) && (plan.isReplay ? !owner.isRecord() : mayBeNull != null) || mayBeNull != null && depth < DEEPEST && choices.chance(70);
                if (isWanted && !Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
                    Built value = value(field.getGenericType(), key, Boolean.TRUE.equals(mayBeNull), depth + 1);
                    field.set(object.value, value.value);
                    statements.add(object.java + "." + field.getName() + " = " + value.java + ";");
                }
            }
        }
    }

    /** Throws if an object has been left with a broken invariant, which no caller could pass on. */
    void checkInvariants() throws ReflectiveOperationException {
        for (Built object : objects) {
            for (Method method : object.value.getClass().getClassLoader() == null ? new Method[0] : object.value.getClass().getDeclaredMethods()) {
                if (method.getName().startsWith("$invariant$") && method.trySetAccessible()) {
                    method.invoke(object.value, "");
                }
            }
        }
    }

    List<Built> arguments(Executable callee, List<String> names, int depth) throws ReflectiveOperationException {
        var parameters = callee.getParameters();
        List<Built> arguments = new ArrayList<>();
        // The constructor of an inner class takes its enclosing instance first.
        int implicit = hasEnclosingInstance(callee) ? 1 : 0;
        for (int i = 0; i < parameters.length; i++) {
            String key = i >= implicit && i - implicit < names.size() ? names.get(i - implicit) : "";
            arguments.add(value(parameters[i].getParameterizedType(), key, i >= implicit, depth));
        }
        return arguments;
    }

    static boolean hasEnclosingInstance(Executable callee) {
        Class<?> owner = callee.getDeclaringClass();
        return callee instanceof Constructor && owner.isMemberClass() && !Modifier.isStatic(owner.getModifiers());
    }

    static Object invoke(Executable callee, Built receiver, List<Built> arguments) throws ReflectiveOperationException {
        Object[] values = arguments.stream().map(Built::value).toArray();
        return callee instanceof Method method ? method.invoke(receiver == null ? null : receiver.value, values) : ((Constructor<?>) callee).newInstance(values);
    }

    private static String spell(List<Built> values) {
        return values.stream().map(Built::java).collect(Collectors.joining(", "));
    }

    static String spellCall(Executable callee, Built receiver, List<Built> arguments) {
        Class<?> owner = callee.getDeclaringClass();
        if (hasEnclosingInstance(callee)) {
            return arguments.get(0).java + ".new " + owner.getSimpleName() + "(" + spell(arguments.subList(1, arguments.size())) + ")";
        }
        String target = callee instanceof Constructor ? "new " + name(owner) : (receiver == null ? name(owner) : receiver.java) + "." + callee.getName();
        return target + "(" + spell(arguments) + ")";
    }
}
