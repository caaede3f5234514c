package jvouch.tester;

import java.lang.invoke.MethodType;
import java.math.BigInteger;
import java.util.List;

/** Values of the primitive types and strings: how they are drawn, read from a model, and written as Java. */
final class Literals {
    private static final List<Double> ODD_REALS = List.of(0.5, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 0.1, 1e30);
    private static final String LETTERS = "ab 0A-9z\u00e9";

    private Literals() {}

    static Class<?> unboxed(Class<?> type) {
        return MethodType.methodType(type).unwrap().returnType();
    }

    static Object draw(Class<?> primitive, Choices choices) {
        if (primitive == boolean.class) {
            return choices.chance(50);
        }
        if (primitive == char.class && !choices.chance(20)) {
            return LETTERS.charAt(choices.below(LETTERS.length()));
        }
        boolean isReal = primitive == double.class || primitive == float.class;
        return convert(primitive, isReal && choices.chance(30) ? choices.oneOf(ODD_REALS) : (Number) choices.number(primitive == long.class));
    }

    static String drawString(Choices choices) {
        StringBuilder text = new StringBuilder();
        while (text.length() < 12 && choices.chance(70)) {
            text.append((char) draw(char.class, choices));
        }
        return text.toString();
    }

    static Object parse(Class<?> primitive, String text) {
        if (primitive == boolean.class) {
            return Boolean.valueOf(text);
        }
        return convert(primitive, text.matches("-?[0-9]+") ? new BigInteger(text) : (Number) Double.valueOf(text));
    }

    private static Object convert(Class<?> primitive, Number number) {
        return switch (primitive.getName()) {
            case "byte" -> (Object) number.byteValue();
            case "short" -> (Object) number.shortValue();
            case "char" -> (Object) (char) number.intValue();
            case "int" -> (Object) number.intValue();
            case "long" -> (Object) number.longValue();
            case "float" -> (Object) number.floatValue();
            default -> (Object) number.doubleValue();
        };
    }

    static String spell(Object value) {
        if (value instanceof String text) {
            return '"' + text.chars().mapToObj(Literals::escape).reduce("", String::concat) + '"';
        }
        if (value instanceof Character letter) {
            return "'" + escape(letter) + "'";
        }
        if (value instanceof Double || value instanceof Float) {
            double real = ((Number) value).doubleValue();
            String special = Double.isNaN(real) ? ".NaN" : real > 0 ? ".POSITIVE_INFINITY" : ".NEGATIVE_INFINITY";
            return Double.isFinite(real) ? value + (value instanceof Float ? "f" : "") : value.getClass().getSimpleName() + special;
        }
        boolean isNarrow = value instanceof Byte || value instanceof Short;
        return isNarrow ? "(" + unboxed(value.getClass()) + ") " + value : value + (value instanceof Long ? "L" : "");
    }

    private static String escape(int unit) {
        if (unit == '"' || unit == '\'' || unit == '\\') {
            return "\\" + (char) unit;
        }
        return unit < ' ' ? String.format("\\%03o", unit) : unit > '~' ? String.format("\\u%04x", unit) : Character.toString(unit);
    }
}
