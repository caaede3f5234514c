// A sorted collection runs the user's order.
import java.util.*;

class Orders {
    static int comparisons;

    static Queue<String> counting() { return new PriorityQueue<>((a, b) -> comparisons++); }

    // case heapComparesOnRemoval: error postcondition
    //@ ensures comparisons == \old(comparisons);
    static void heap(Queue<String> queue) { queue.poll(); }

    // case dequeComparesNothing: ok
    //@ ensures comparisons == \old(comparisons);
    static void deque(Deque<String> queue) { queue.poll(); }
}
