import java.util.*;

// case invariantOverObjectKey: error exposed
// An invariant that compares an `Object` reads its state.
public class InvariantOverObjectKey {
    static class P { final Set<Object> s; final Object k; /*@ invariant s.contains(k); @*/ /*@ requires s.contains(k); @*/ P(Set<Object> s, Object k) { this.s = s; this.k = k; } void c() { assert s.contains(k); } }
    static void go(Set<Object> s, List<Integer> x) { if (s == null || x == null || !s.contains(x)) return; P p = new P(s, x); x.add(1); p.c(); }
    public static void main(String[] args) throws Throwable { List<Integer> x = new ArrayList<>(); Set<Object> s = new HashSet<>(); s.add(x); go(s, x); }
}
