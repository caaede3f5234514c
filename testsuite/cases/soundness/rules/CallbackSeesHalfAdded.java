import java.util.*;

// case callbackSeesHalfAdded: error invariant
// A bulk operation may call back when half of its work is done.
public class CallbackSeesHalfAdded {
    static class C { final Set<K> s = new HashSet<>(); int n; /*@ invariant n == s.size(); @*/ void check() { assert n == s.size(); }
     void add(List<K> l) { try { s.addAll(l); } finally { n = s.size(); } } }
    static class K { final C c; K(C c) { this.c = c; } public int hashCode() { c.check(); return 1; } }
    public static void main(String[] args) throws Throwable { C c = new C(); c.add(List.of(new K(c), new K(c))); }
}
