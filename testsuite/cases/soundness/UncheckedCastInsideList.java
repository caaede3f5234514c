// A value cast to T may have any class inside a List<T> too.
// case uncheckedCastInsideList: error cast
import java.util.*;

class Box<T> {
    private final Object[] slots = new Object[2];
    //@ invariant slots.length == 2;
    void put(/*@ nullable */ Object o) { slots[0] = o; }
    @SuppressWarnings("unchecked")
    List<T> all() { List<T> l = new ArrayList<>(); l.add((T) slots[0]); return l; }
}

class Use {
    //@ ensures true;
    static void walk() { Box<String> b = new Box<>(); b.put(1); for (String s : b.all()) { } }
}

public class UncheckedCastInsideList {
    public static void main(String[] args) throws Exception {
        try {
            Use.walk();
        } catch (Exception | LinkageError e) {
            throw new AssertionError(e);
        }
    }
}
