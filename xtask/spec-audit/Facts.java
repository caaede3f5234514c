import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.*;
import java.util.*;
import java.util.stream.Collectors;

/** What a spec can say of some values, as they are now. It gives the ghost fields of value classes their meaning. */
final class Facts {
    private static final int MOST_ELEMENTS = 5;
    private static final int MOST_DIGITS = 60;

    private final List<String> facts = new ArrayList<>();

    /** Observes the variable of this name and static type. Of a view whose queries throw, only some facts are known. */
    Facts add(String name, Class<?> type, Object value) {
        if (type == void.class) {
            return this;
        }
        if (value == null || type.isPrimitive()) {
            boolean isNaN = value instanceof Number number && Double.isNaN(number.doubleValue());
            facts.add(isNaN ? name + " != " + name : name + " == " + literal(value));
            return this;
        }
        facts.add(name + " != null");
        try {
            addContents(name, type, value);
            addValue(name, value);
        } catch (RuntimeException broken) {
            return this;
        }
        return this;
    }

    private void addContents(String name, Class<?> type, Object value) {
        if (value instanceof String text && text.length() <= MOST_DIGITS) {
            facts.add(literal(text) + ".equals(" + name + ")");
        } else if (CharSequence.class.isAssignableFrom(type) && ((CharSequence) value).length() <= MOST_DIGITS) {
            facts.add(literal(value.toString()) + ".contentEquals((CharSequence) " + name + ")");
        } else if (type.isArray()) {
            facts.add(name + ".length == " + Array.getLength(value));
            for (int i = 0; i < Math.min(Array.getLength(value), MOST_ELEMENTS); i++) {
                addElement(name + "[" + i + "]", type.getComponentType(), Array.get(value, i));
            }
        } else if (Collection.class.isAssignableFrom(type)) {
            facts.add(name + ".size() == " + ((Collection<?>) value).size());
            if (List.class.isAssignableFrom(type)) {
                for (int i = 0; i < Math.min(((List<?>) value).size(), MOST_ELEMENTS); i++) {
                    addElement(name + ".get(" + i + ")", Object.class, ((List<?>) value).get(i));
                }
            } else if (Deque.class.isAssignableFrom(type)) {
                addElement(name + ".peekFirst()", Object.class, ((Deque<?>) value).peekFirst());
                addElement(name + ".peekLast()", Object.class, ((Deque<?>) value).peekLast());
            } else if (value instanceof HashSet<?> set) {
                facts.add(name + ".contains(\"a\") == " + set.contains("a"));
            }
        } else if (Map.class.isAssignableFrom(type)) {
            Map<?, ?> map = (Map<?, ?>) value;
            facts.add(name + ".size() == " + map.size());
            if (map.keySet().stream().anyMatch(it -> it == "a")) {
                addElement(name + ".get(\"a\")", Object.class, map.get("a"));
            }
        } else if (MethodType.methodType(type).hasWrappers() && type != Void.class) {
            Class<?> primitive = MethodType.methodType(type).unwrap().returnType();
            add(name + "." + primitive + "Value()", primitive, value);
        } else if (type == Optional.class) {
            facts.add(name + ".isPresent() == " + ((Optional<?>) value).isPresent());
        } else if (value instanceof Enum<?> constant && type == constant.getDeclaringClass()) {
            facts.add(name + " == " + type.getCanonicalName() + "." + constant.name());
        }
    }

    /** An element is not searched further, since a collection may hold itself. */
    private void addElement(String name, Class<?> type, Object value) {
        add(name, type.isPrimitive() ? type : Object.class, value);
    }

    private void addValue(String name, Object value) {
        String it = "((" + value.getClass().getName() + ") " + name + ").";
        if (value instanceof BigInteger integer) {
            addNumber(it + "value", integer);
        } else if (value instanceof BigDecimal decimal) {
            addNumber(it + "unscaled", decimal.unscaledValue());
            facts.add(it + "places == " + literal(decimal.scale()));
            if (Math.abs((long) decimal.scale()) < MOST_DIGITS) {
                BigDecimal floor = decimal.setScale(18, RoundingMode.FLOOR);
                addNumber(it + "attos", floor.unscaledValue());
                facts.add(it + "rest " + (floor.compareTo(decimal) == 0 ? "==" : "!=") + " 0");
            }
        } else if (value instanceof LocalDate date) {
            facts.add(it + "epochDay == " + literal(date.toEpochDay()) + " && " + it + "getYear() == " + literal(date.getYear())
                    + " && " + it + "getMonthValue() == " + date.getMonthValue() + " && " + it + "getDayOfMonth() == " + date.getDayOfMonth());
        } else if (value instanceof LocalTime time) {
            addNanos(it, 0, time.toNanoOfDay());
        } else if (value instanceof LocalDateTime time) {
            addNanos(it, time.toEpochSecond(ZoneOffset.UTC), time.getNano());
        } else if (value instanceof ZonedDateTime time) {
            addNanos(it, time.toEpochSecond(), time.getNano());
        } else if (value instanceof OffsetDateTime time) {
            addNanos(it, time.toEpochSecond(), time.getNano());
        } else if (value instanceof Instant instant) {
            addNanos(it, instant.getEpochSecond(), instant.getNano());
        } else if (value instanceof Duration duration) {
            addNanos(it, duration.getSeconds(), duration.getNano());
        } else if (value instanceof Period period) {
            facts.add(it + "getYears() == " + literal(period.getYears()) + " && " + it + "getMonths() == " + literal(period.getMonths())
                    + " && " + it + "getDays() == " + literal(period.getDays()));
        } else if (value instanceof ZoneOffset offset) {
            facts.add(it + "getTotalSeconds() == " + literal(offset.getTotalSeconds()));
        }
    }

    private void addNanos(String object, long seconds, long nanos) {
        addNumber(object + "totalNanos", BigInteger.valueOf(seconds).multiply(BigInteger.TEN.pow(9)).add(BigInteger.valueOf(nanos)));
    }

    private void addNumber(String name, BigInteger number) {
        facts.add(name + (number.bitLength() < 4 * MOST_DIGITS ? " == " + bigint(number) : number.signum() < 0 ? " < 0" : " > 0"));
    }

    private static String bigint(BigInteger number) {
        BigInteger[] parts = number.divideAndRemainder(BigInteger.TEN.pow(18));
        return "(" + (parts[0].signum() == 0 ? "(\\bigint) " : bigint(parts[0]) + " * 1000000000000000000L + ") + "(" + parts[1] + "L))";
    }

    @Override
    public String toString() {
        return facts.isEmpty() ? "true" : String.join(" && ", facts);
    }

    static String literal(Object value) {
        if (value instanceof String text) {
            return text.chars().mapToObj(Facts::escape).collect(Collectors.joining("", "\"", "\""));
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
        boolean isPlain = c < 128 && (Character.isLetterOrDigit(c) || " .-+".indexOf(c) >= 0);
        return isPlain ? Character.toString(c) : String.format(c < 256 ? "\\%03o" : "\\u%04x", c);
    }
}
