import java.io.Serializable;
import java.util.*;

sealed interface Pet permits Cat {}
final class Cat implements Pet {}

class Test {
    static final int SMALL = 100, LARGE = SMALL * 2;
    static final int FIRST = Test.SECOND, SECOND = Test.FIRST;
    void nothing() {}

    void conversions(long wide, Integer box, Short small, boolean flag) {
        byte a = SMALL;
        byte b = LARGE; // error: lossy conversion
        byte c = FIRST; // error: lossy conversion
        Character d = 65;
        Long e = 1; // error: int cannot be converted to Long
        int f = wide; // error: lossy conversion
        double g = box;
        char h = flag ? 'a' : 0;
        byte i = flag ? 1 : LARGE; // error: lossy conversion
        Object j = nothing(); // error: void
        int k = null; // error: cannot be converted to int
        Number l = flag ? 1 : null;
        String m = flag ? "" : 1; // error: cannot be converted to String
        small++;
        small += 1; // error: cannot be converted to Short
        a += 1.5;
        j += "text";
        box += "text"; // error: cannot be converted to Integer
    }

    void operators(Object object, String text, Integer box, boolean flag) {
        flag = object == 1; // error: incomparable
        flag = text == box; // error: incomparable
        flag = box == 1L;
        flag = !box; // error: bad operand type
        flag = flag & 1; // error: bad operand types
        box = 1.0 << 2; // error: bad operand types
        text = text - 1; // error: bad operand types
        text = "" + nothing(); // error: 'void' type
        text++; // error: bad operand type
        (box + 1)++; // error: variable
        text = text[0]; // error: array required
        flag = box
            < // error: bad operand types
            text;
    }

    <T, N extends Number> void casts(Object object, List<String> names, List<? extends Number> numbers, T any, N number, Pet pet) {
        object = (int) object;
        object = (long) (Integer) 1;
        object = (Long) 1; // error: cannot be converted
        object = (String) number; // error: cannot be converted
        object = (List<Integer>) names; // error: cannot be converted
        object = (ArrayList<Integer>) numbers;
        object = (List<String>) numbers; // error: cannot be converted
        object = (List<T>) names;
        object = (List<N>) names; // error: cannot be converted
        object = (Runnable) pet; // error: cannot be converted
        object = (Runnable) "text"; // error: cannot be converted
        object = (Runnable & Serializable) () -> {};
        object = (Runnable & String) object; // error: interface is expected
        object = (int[]) new long[0]; // error: cannot be converted
        object = (T[]) any;
    }

    <T> void arrays(long length) {
        int[][] grid = {{1}, {}, new int[2]};
        int flat = {1}; // error: illegal initializer
        int[] big = new int[length]; // error: lossy conversion
        Object a = new T[1]; // error: generic array creation
        Object b = new List<String>[1]; // error: generic array creation
        Object c = new List<?>[1];
        Object d = T.class; // error: type variable
        int[][] copy = grid.clone();
        Class<? extends String> type = "".getClass();
        Class<Integer> primitive = int.class;
    }

    void inferred(List<? extends Number> numbers) {
        var first = numbers.get(0);
        first = 1.5;
        var list = new ArrayList<>();
        list.add(first);
        var none = null; // error: cannot infer
        var function = () -> {}; // error: cannot infer
        var itself = itself + 1; // error: cannot infer
        var nested = new Object() { int field; };
        nested.field++;
    }
}
