// Unspecified overriders whose bodies cannot fail or give null are known not to.
// case plainObjectMethods: ok
import java.util.*;

class User implements Comparable<User> {
    int id;
    public String toString() { return "user " + id; }
    public int hashCode() { return id; }
    public boolean equals(Object o) { return o instanceof User u && u.id == id; }
    public int compareTo(User o) { return Integer.compare(id, o.id); }
}

class Layout {
    //@ ensures \result >= 0;
    static int width(Object o) { return o.toString().length(); }
    //@ ensures \result >= 1;
    static int count(User p, User q) { Set<User> s = new TreeSet<>(); s.add(p); s.add(q); return s.size(); }
}

public class PlainObjectMethods {
    public static void main(String[] args) throws Exception {
        Layout.width(new User());
        Layout.count(new User(), new User());
    }
}
