// A local queue holds what it was given.
import java.util.*;
class LocalQueue {
    // case workList: ok
    //@ ensures true;
    static int workList(String root) {
        Queue<String> q = new LinkedList<>();
        q.add(root);
        int n = 0;
        while (!q.isEmpty()) { String s = q.poll(); n++; if (s.length() > 1) q.add(s.substring(1)); }
        return n;
    }
}
