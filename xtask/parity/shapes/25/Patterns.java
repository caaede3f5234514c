import java.util.*;

// Pattern switches and record patterns, and statements before super(...).
public class Patterns {
    sealed interface Tree {}
    record Node(int key, Tree left, Tree right) implements Tree {}
    record Leaf(Object value) implements Tree {}
    enum Nothing implements Tree { NIL, UNKNOWN }
    record Box<T>(T content) {}

    static int merged(Tree tree) {
        return switch (tree) {
            case Node(int key, Leaf left, Leaf right) -> key;
            case Node(int key, Node(int inner, var a, var b), Tree right) when inner > key ->
                inner;
            case Node(int key, Tree left, Tree right) -> merged(left) + merged(right);
            case Leaf(String text) -> text.length();
            case Leaf(Integer number) when number > 0 -> number;
            case Leaf(Object other) -> 0;
            case Nothing.NIL -> -1;
            case Nothing nothing -> -2;
        };
    }

    static void statements(Object value, Nothing nothing, Integer number, String text, Box<String> box) {
        switch (value) {
            case null -> System.out.println("null");
            case String s when s.isEmpty() -> System.out.println(s);
            case Node _, Leaf _ -> System.out.println("tree");
            case Box<?>(Box<?>(var inner)) -> { if (inner instanceof Leaf(Long wide)) System.out.println(wide); }
            case int[] array -> System.out.println(array.length);
            default -> {}
        }
        switch (nothing) { case NIL: number++; case null, default: number--; }
        switch (number) { case 1, 2 -> number++; case Integer other when other > 9 -> number--; case Integer other -> {} }
        switch (text) { case "a": break; case null: return; case String other: System.out.println(other); }
        try {
            if (box instanceof Box<String>(var content) && value instanceof Leaf(String _)) System.out.println(content);
        } catch (RuntimeException _) {
            for (var _ : List.of(1)) number++;
        }
        Runnable run = () -> { if (value instanceof Node(int key, _, Leaf(var found))) System.out.println(key + "" + found); };
    }

    class Early extends ArrayList<Object> {
        final int size;
        Early(int size) {
            if (size < 0) throw new IllegalArgumentException();
            this.size = size;
            class Helper { Object outer() { return Patterns.this.toString() + size; } }
            super(List.of(new Helper()));
        }
    }
}
