// An unspecified toString may give null.
// case toStringGivesNull: error null|postcondition

class User {
    String name;
    public String toString() { return name; }
}

class Layout {
    //@ ensures \result >= 0;
    static int width(Object o) { return o.toString().length(); }
}

public class ToStringGivesNull {
    public static void main(String[] args) throws Exception {
        try {
            Layout.width(new User());
        } catch (Exception | LinkageError e) {
            throw new AssertionError(e);
        }
    }
}
