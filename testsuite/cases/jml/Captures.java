// The contracts of local and anonymous classes may name the variables around them.
class Captures {
    // case callerLearnsTheCapturedValue: ok
    //@ ensures \result == limit;
    static int through(int limit) {
        class Bound {
            //@ ensures \result == limit;
            int get() {
                return limit;
            }
        }
        return new Bound().get();
    }

    // case methodBreaksItsContract: error postcondition
    static Object wrong(int limit, int other) {
        return new Object() {
            //@ ensures \result == limit;
            int get() {
                return other;
            }
        };
    }

    // case otherInstanceMayHoldAnotherValue: error postcondition
    static void instances(int limit) {
        class Bound {
            //@ ensures \result == limit;
            int get() {
                return limit;
            }

            //@ ensures \result == limit;
            int borrow(Bound other) {
                return other.get();
            }
        }
    }

    // case parameterHidesTheVariable: ok
    static Object hidden(int limit) {
        return new Object() {
            //@ ensures \result == limit;
            int echo(int limit) {
                return limit;
            }
        };
    }
}
