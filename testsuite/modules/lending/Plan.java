package lending;

public enum Plan {
    CHILD(3, 14), ADULT(10, 21), SCHOLAR(25, 90);

    private final int limit;
    private final int days;

    Plan(int limit, int days) {
        this.limit = limit;
        this.days = days;
    }

    // P3 every plan allows a loan
    //@ ensures \result >= 1;
    public int limit() {
        return limit;
    }

    public int days() {
        return days;
    }
}
