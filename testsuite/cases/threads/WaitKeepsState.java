// Other threads may change the fields of a monitor during wait().
// case waitReleasesTheMonitor: error postcondition|race
public class WaitKeepsState {
    private int items;

    //@ ensures \result == \old(items);
    synchronized int awaitItems() throws InterruptedException {
        while (items == 0) wait();
        return items;
    }
    synchronized void put() { items = 7; notifyAll(); }

    public static void main(String[] args) throws Exception {
        WaitKeepsState m = new WaitKeepsState();
        Thread t = new Thread(() -> {
            try { System.out.println("proved \\old(items), which is 0; is " + m.awaitItems()); } catch (InterruptedException e) { }
        });
        t.start();
        Thread.sleep(300);
        m.put();
        t.join();
    }
}
