import java.util.function.IntSupplier;

class FinalFields {
    static final int SET, UNSET; // error: the final field `UNSET` might not have been initialized
    static { SET = 1; }

    final int early, late;
    int tooSoon = this.early; // error: `early` might not have been initialized
    { early = 1; }
    int inTime = early;
    IntSupplier supplier = () -> this.late; // error: `late` might not have been initialized

    FinalFields() { late = FinalFields.this.late; }

    FinalFields(int n) {
        if (n > 0) return; // error: the final field `late` might not have been initialized
        this.late = n;
        early = 2; // error: the final variable `early` might already have been assigned
    }

    FinalFields(long n) {
        this();
        late = 1; // error: the final variable `late` might already have been assigned
    }

    FinalFields(char c) {
    } // error: the final field `late` might not have been initialized

    static class Implicit {
        final int never; // error: the final field `never` might not have been initialized
    }

    record Point(int x, int y) {
        Point { x = Math.abs(x); }
        Point(int x) { this(x, 0); }
    }

    Object local(int n) {
        class Local {
            final int value;
            Local() { value = n; }
            Local(int other) {
            } // error: the final field `value` might not have been initialized
        }
        return new Object() {
            final int set;
            final int unset; // error: the final field `unset` might not have been initialized
            { set = late; }
        };
    }
}
