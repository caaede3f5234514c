// What an Optional equals changes with the list inside it.
// case optionalKey: error precondition|postcondition|assertion|invariant|exception|frame|null|bounds|division|cast|undefined|exposed
import java.util.*;

class OptionalKey {
    //@ ensures \result;
    static boolean claim() {
        List<String> x = new ArrayList<>();
        List<Optional<List<String>>> all = new ArrayList<>();
        all.add(Optional.of(x));
        Optional<List<String>> empty = Optional.of(new ArrayList<>());
        boolean first = all.contains(empty);
        x.add("s");
        return first == all.contains(empty);
    }

    public static void main(String[] args) throws Exception {
        if (!claim()) throw new AssertionError("claim() returned false");
    }
}
