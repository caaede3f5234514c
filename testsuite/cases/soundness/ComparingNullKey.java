// The comparator of a PriorityQueue may throw on an element that is not null.
// case comparingNullKey: error precondition
import java.util.*;

class ComparingNullKey {
    static class Job { /*@ nullable @*/ String name; }

    //@ normal_behavior
    //@ requires q.takes(a);
    static void claim(PriorityQueue<Job> q, Job a) {
        q.add(a);
        q.add(a);
    }

    public static void main(String[] args) throws Exception {
        claim(new PriorityQueue<>(Comparator.comparing((Job j) -> j.name)), new Job());
    }
}
