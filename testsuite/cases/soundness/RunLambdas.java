// A fault in a lambda is an error if the method's own calls run it, and so is the misuse of a stream.
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

class RunLambdas {
    // case chainThatWritesMeetsNull: error null
    //@ ensures true;
    static void show(List<String> names) {
        names.stream().map(it -> it.trim()).forEach(System.out::println);
    }

    // case chainThatWritesMeetsNoNull: ok
    //@ ensures true;
    static void showAll(List<String> names) {
        names.stream().filter(Objects::nonNull).map(it -> it.trim()).forEach(System.out::println);
    }

    // case lambdaInAVariableDivides: error division
    //@ ensures true;
    static int share(int parts) {
        IntUnaryOperator divide = it -> 100 / it;
        return divide.applyAsInt(parts);
    }

    // case lambdaInAVariableIsCalledWell: ok
    //@ ensures \result == 25;
    static int quarter() {
        IntUnaryOperator divide = it -> 100 / it;
        return divide.applyAsInt(4);
    }

    // case streamIsUsedTwice: error precondition
    //@ ensures true;
    static void twice(List<String> names) {
        Stream<String> stream = names.stream();
        stream.count();
        stream.count();
    }

    // case streamIsUsedOnceOnEachPath: ok
    //@ ensures true;
    static long once(List<String> names, boolean isDistinct) {
        Stream<String> stream = names.stream();
        if (isDistinct) return stream.distinct().count();
        return stream.count();
    }

    // case functionWritesTheSource: error precondition
    //@ ensures true;
    static void grows() {
        List<String> names = new ArrayList<>();
        names.add("a");
        names.stream().forEach(it -> names.add("b"));
    }

    // case functionWritesAnotherList: ok
    //@ ensures true;
    static void copies(List<String> names) {
        List<String> copy = new ArrayList<>();
        names.stream().forEach(it -> copy.add(it));
    }

    // case functionWritesTheMapOfAView: error exception
    //@ normal_behavior requires true;
    static void view() {
        Map<Integer, Integer> map = new HashMap<>();
        map.put(1, 1);
        map.keySet().forEach(key -> map.put(2, 2));
    }

    // case rangeGivesIndices: ok
    //@ requires count >= 0;
    static void fill(int count) {
        int[] cells = new int[count];
        IntStream.range(0, count).forEach(i -> cells[i] = i);
    }

    // case closedRangeGivesOneTooMany: error bounds
    //@ requires count >= 0;
    static void overfill(int count) {
        int[] cells = new int[count];
        IntStream.rangeClosed(0, count).forEach(i -> cells[i] = i);
    }
}
