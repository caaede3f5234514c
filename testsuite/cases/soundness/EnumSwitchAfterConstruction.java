// A switch on an enum is safe after an initializer that cannot fail.
// case enumSwitchAfterConstruction: ok

enum Color { RED, GREEN }

class Codes {
    //@ normal_behavior ensures \result >= 0;
    static int of(Color c) { switch (c) { case RED: return 1; default: return 2; } }
}

public class EnumSwitchAfterConstruction {
    public static void main(String[] args) throws Exception {
        Codes.of(Color.RED);
    }
}
