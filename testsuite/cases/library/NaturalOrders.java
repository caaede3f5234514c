// What a collection needs of its keys, and what it does to their order.
import java.util.*;

class NaturalOrders {
    record Point(int x) {}

    // case setOfWhatHasNoOrder: error exception
    //@ normal_behavior
    static void points() { new TreeSet<Point>().add(new Point(1)); }

    // case mapOfWhatHasNoOrder: error exception
    //@ normal_behavior
    static void keys(Point point) { new TreeMap<Point, String>().put(point, "a"); }

    // case lookUpOfWhatHasNoOrder: error exception
    //@ normal_behavior
    static void lookUp(Point point) { new TreeMap<Point, String>().get(point); }

    // case heapOfWhatHasNoOrder: error exception
    //@ normal_behavior
    static void heap(Point point) { new PriorityQueue<Point>().add(point); }

    // case comparatorMayRefuse: error exception
    //@ normal_behavior
    static void ordered(Point point, Comparator<Point> order) { new PriorityQueue<>(order).add(point); }

    // case orderIsThereOrNotNeeded: ok
    //@ normal_behavior
    static void fine(Point point, String word, HashSet<Point> points) {
        new TreeSet<String>().add(word);
        new TreeMap<Integer, Point>().put(1, point);
        points.add(point);
    }
}

class AccessOrder {
    static Map<String, String> recent() { return new LinkedHashMap<>(16, 0.75f, true); }

    // case lookUpWhileWalking: error exception
    //@ normal_behavior
    static void any(LinkedHashMap<String, String> map) {
        for (String key : map.keySet()) map.get(key);
    }

    // case lookUpWhileWalkingAPlainMap: ok
    //@ normal_behavior
    static void plain() {
        Map<String, String> map = new LinkedHashMap<>();
        map.put("a", "b");
        for (String key : map.keySet()) map.get(key);
    }
}
