// A lambda is proved in the state where it is given only if it runs before anything is written.
import java.util.*;
import java.util.stream.*;

class LateLambdas {
    int divisor;

    //@ requires n != 0;
    static int share(int n) { return 10 / n; }

    // case runsAtOnce: ok
    //@ requires divisor != 0;
    List<Integer> atOnce(List<String> names) { return names.stream().map(name -> share(divisor)).toList(); }

    // case runsAfterAWrite: error precondition
    //@ requires divisor != 0;
    void later(List<String> names) {
        Stream<Integer> shares = names.stream().map(name -> share(divisor));
        divisor = 0;
        shares.toList();
    }

    // case aLaterStepWrites: error precondition
    //@ requires divisor != 0;
    void downstream(List<String> names) { names.stream().map(name -> share(divisor)).forEach(it -> divisor = 0); }

    // case anIteratorRunsItLater: error precondition
    //@ requires divisor != 0;
    Iterator<Integer> lazily(List<String> names) { return names.stream().map(name -> share(divisor)).iterator(); }

    // case theCallItselfWrites: error precondition
    //@ requires names.size() == 2;
    void shrink(LinkedList<String> names) { names.removeIf(name -> share(names.size() - 1) > 0); }

    final class Key {
        @Override
        public int hashCode() { return divisor = 0; }
    }

    // case aCallbackComesFirst: error precondition
    //@ requires divisor != 0;
    void hashed(HashMap<Key, Integer> map) { map.computeIfAbsent(new Key(), key -> share(divisor)); }

    // case aSizeIsNoElement: error precondition
    //@ requires true;
    @SuppressWarnings({"rawtypes", "unchecked"})
    void generated() { Collection all = List.of(); all.toArray(size -> new Object[share(size)]); }
}
