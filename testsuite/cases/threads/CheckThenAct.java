// Other threads may change guarded state between two synchronized blocks.
// case checkThenAct: error invariant|postcondition|race
public class CheckThenAct {
    private int balance = 1;
    //@ invariant balance >= 0;

    //@ ensures balance >= 0;
    void withdraw() {
        synchronized (this) { if (balance < 1) return; }
        long until = System.nanoTime() + 300_000_000L;
        while (System.nanoTime() < until) { }
        synchronized (this) { balance -= 1; }
    }
    public static void main(String[] args) throws Exception {
        CheckThenAct a = new CheckThenAct();
        Thread t = new Thread(a::withdraw);
        t.start();
        a.withdraw();
        t.join();
        System.out.println("proved >= 0, is " + a.balance);
    }
}
