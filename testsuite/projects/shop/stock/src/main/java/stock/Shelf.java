package stock;

/** Items of one kind. */
public final class Shelf {
    public int count;
    private boolean inspected;

    //@ ensures count == initial;
    public Shelf(int initial) {
        count = initial;
    }

    //@ requires 0 < amount && amount <= count;
    //@ ensures count == \old(count) - amount;
    public void take(int amount) {
        count -= amount;
    }

    /** Has no contract. What it writes is inferred, and travels with the class file. */
    public void inspect() {
        inspected = true;
    }

    public boolean wasInspected() {
        return inspected;
    }
}
