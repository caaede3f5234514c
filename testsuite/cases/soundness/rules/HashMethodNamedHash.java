import java.util.*;

// case hashMethodNamedHash: error assertion
// Only `hashCode` itself is a lawful hash.
public class HashMethodNamedHash {
    static class Id { int n; int hash() { return n++; } }
    static final class K { final Id id; K(Id id) { this.id = id; } public boolean equals(/*@ nullable @*/ Object o) { return o instanceof K k && Objects.equals(id, k.id); } public int hashCode() { return id.hash(); } }
    /*@ ensures true; @*/ static void m(K k) { Set<K> s = new HashSet<>(); s.add(k); assert s.contains(k); }
    public static void main(String[] args) throws Throwable { m(new K(new Id())); }
}
