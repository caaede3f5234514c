/** Tiny methods that are all contract, called in a hot loop: a hard case for run-time checks. */
final class Ledger {
    private final int[] recent = new int[64];
    private int count;
    private int balance;
    //@ invariant recent.length == 64 && 0 <= count && count <= recent.length;
    //@ invariant balance >= 0;

    //: define open;

    //: requires + !open ensures + open
    void open() {
        //: assume + open;
    }

    //: requires + open ensures + open
    //@ requires amount >= 0 && balance + amount <= Integer.MAX_VALUE;
    //@ ensures balance == \old(balance) + amount;
    void deposit(int amount) {
        balance += amount;
        count = count == recent.length ? 0 : count;
        recent[count++] = amount;
    }

    //@ requires 0 <= amount && amount <= balance();
    //@ ensures balance == \old(balance) - amount && \result == balance;
    int withdraw(int amount) {
        return balance -= amount;
    }

    //@ ensures \result == balance;
    /*@ pure @*/ int balance() {
        return balance;
    }

    //@ skipesc
    public static void main(String[] arguments) {
        Ledger ledger = new Ledger();
        ledger.open();
        long total = 0;
        for (int round = 0, noise = 1; round < 200_000_000; round++) {
            noise = noise * 1_103_515_245 + 12_345;
            ledger.deposit(noise >>> 24);
            total += ledger.withdraw(ledger.balance() / 3);
        }
        System.out.println(total);
    }
}
