// An object that other code has kept has its fields set, though its constructor throws.
import java.util.*;

// case keptAndUnset: error null
class Early {
    String name;

    Early(List<Early> all, boolean fails) {
        all.add(this);
        if (fails) throw new IllegalStateException();
        name = "";
    }

    //@ ensures \result >= 0;
    int length() { return name.length(); }
}

// case keptLast: ok
class Late {
    String name;

    Late(List<Late> all, boolean fails) {
        if (fails) throw new IllegalStateException();
        name = "";
        all.add(this);
    }

    //@ ensures \result >= 0;
    int length() { return name.length(); }
}
