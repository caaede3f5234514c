public class Gate {
    public int level;

    //@ ensures \result == 10;
    public int pass(Runnable task) {
        level = 1;
        task.run();
        return 10 / level;
    }

    public static Runnable idle() {
        return () -> {};
    }
}
