// An anonymous class knows the values that it captures.
import java.util.function.*;
class AnonymousCapture {
    private final /*@ nullable @*/ String label;
    AnonymousCapture(/*@ nullable @*/ String label) { this.label = label; }
    static /*@ pure @*/ int width(String s) { return s.length(); }
    // case finalField: ok
    IntSupplier finalField() {
        if (label == null) return () -> 0;
        return new IntSupplier() { public int getAsInt() { return width(label); } };
    }
}
