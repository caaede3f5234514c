import java.util.List;

public class Elsewhere {} // error: should be declared in a file
private class Private {} // error: modifier private not allowed
abstract final class Neither {} // error: illegal combination
class Twice {}
class Twice {} // error: duplicate class

abstract class Test {
    int size;
    long size; // error: already defined
    final volatile int both = 0; // error: illegal combination
    void put(List<String> values) {}
    void put(List<Long> values) {} // error: name clash
    void get(int key) {}
    int get(int index) { return 0; } // error: already defined
    void pair(int same, int same) {} // error: already defined
    void bare(); // error: missing method body
    abstract void filled() {} // error: cannot have a body
    abstract static void shared(); // error: illegal combination
    void fail() throws String {} // error: Throwable
    <T, T> void variables() {} // error: already defined
    <T extends Number & String> void bounds() {} // error: interface expected
    static Test() {} // error: modifier static not allowed
    class Test {} // error: already defined
    class Member {}
    interface Member {} // error: already defined
    void stranger(String this) {} // error: receiver
}

interface Contract {
    protected void hidden(); // error: modifier protected not allowed
    void filled() {} // error: cannot have body
    default void bare(); // error: missing method body
}

class Receiving { void own(Receiving this) {} }

enum Color {
    RED;
    public Color() {} // error: modifier public not allowed
    static Color[] values() { return null; } // error: already defined
}
