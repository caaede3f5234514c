class Classes {
    interface Door {
        define open;
        default void open() requires + !open ensures + open { assume + open; }
        default void pass() requires + open ensures + open {}
        static void both(Door a, Door b) requires + a:open * b:open {}
    }

    interface Scale {
        //@ requires x >= 0;
        //@ ensures \result >= x;
        int apply(int x);
    }

    enum Mode {
        ON, OFF
        //@ invariant ordinal() < 2;
    }

    record Range(int low, int high) {
        //@ invariant low <= high;
    }

    static class Account {
        private int balance;
        //@ invariant balance() >= 0;
        //@ ghost int deposits = 1;
        //@ ghost \seq history;
        //@ constraint deposits >= \old(deposits);
        //@ model boolean rich;
        //@ represents rich = balance > 100;
        //: define funded = balance:pos;

        //@ requires start != 13;
        Account(int start) { balance = start; }

        /*@ pure @*/ int balance() { return balance; }

        /*@ model pure static int triangle(int n) {
          @     return n <= 0 ? 0 : n + triangle(n - 1);
          @ }
          @*/

        //@ ensures balance == \old(balance) + amount && deposits == \old(deposits) + 1;
        //@ ensures history == \seq_concat(\old(history), \seq_singleton(amount));
        //@ ensures amount == triangle(4) ==> rich;
        void add(int amount) {
            balance += amount;
            //@ set deposits = deposits + 1;
            //@ set history = \seq_concat(history, \seq_singleton(amount));
            if (amount == -50) throw new IllegalStateException();
        }

        void spend() requires + funded {}

        void forget() {
            //@ set deposits = 0;
        }
    }

    static class Counter {
        static int made;
        //@ static invariant made < 2;
        Counter() { made++; }
    }

    public static void main(String[] arguments) throws Exception {
        Door door = new Door() {};
        Expect.violation("[precondition] `+ open`", door::pass);
        door.open();
        door.pass();
        Expect.violation("[precondition]", door::open);
        Expect.violation("[precondition]", () -> Door.both(door, door));

        Scale half = x -> x / 2, block = x -> { if (x > 5) return x; return 2 * x; };
        Expect.value(8, () -> half.apply(0) + block.apply(4));
        Expect.violation("[postcondition]", () -> half.apply(4));
        Expect.violation("[precondition]", () -> block.apply(-1));

        Expect.value(1, () -> new Range(1, 2).low() * Mode.OFF.ordinal());
        Expect.violation("[invariant] `low <= high`", () -> new Range(2, 1));

        Account account = new Account(0);
        Expect.violation("[precondition] `+ funded`", account::spend);
        account.add(5);
        account.spend();
        Expect.violation("rich", () -> account.add(10));
        Expect.violation("deposits >= \\old(deposits)", account::forget);
        Expect.violation("is false on a throw", () -> account.add(-50));
        Expect.violation("is false on entry", () -> account.add(1));
        Expect.violation("is false after construction", () -> new Account(-1));
        Expect.violation("[precondition]", () -> new Account(13));
        Expect.violation("balance == \\old(balance) + amount", () -> new Lazy().add(1));

        new Counter();
        Expect.violation("made < 2", Counter::new);
    }
}

/** It cannot see the field that its inherited contract names. */
class Lazy extends Classes.Account {
    Lazy() { super(0); }

    @Override
    void add(int amount) {}
}
