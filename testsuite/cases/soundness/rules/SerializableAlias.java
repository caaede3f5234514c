import java.util.*;
import java.io.*;

// case serializableAlias: error exposed
// One object may have two unrelated interfaces of the JDK.
public class SerializableAlias {
    static class T { final List<String> l = new ArrayList<>(List.of("a")); /*@ invariant l.size() > 0; @*/ Serializable state() { return l instanceof Serializable s ? s : ""; } void f() { l.get(0); } }
    static Serializable kept = "";
    static void save(T t) { kept = t.state(); }
    public static void main(String[] args) throws Throwable { T t = new T(); save(t); ((List<?>) kept).clear(); t.f(); }
}
