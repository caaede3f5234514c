/** A ring of fixed size between producers and consumers. */
final class BoundedBuffer {
    private final int[] slots;
    private int head;
    private int count;

    //@ invariant 0 < slots.length <= 1 << 30 && 0 <= head < slots.length && 0 <= count <= slots.length;

    //@ requires 0 < capacity <= 1 << 30;
    BoundedBuffer(int capacity) {
        slots = new int[capacity];
    }

    //@ ensures count > 0 && slots[(head + count - 1) % slots.length] == item;
    synchronized void put(int item) throws InterruptedException {
        while (count == slots.length) {
            wait();
        }
        slots[(head + count) % slots.length] = item;
        count++;
        notifyAll();
    }

    //@ ensures count < slots.length;
    synchronized int take() throws InterruptedException {
        while (count == 0) {
            wait();
        }
        int item = slots[head];
        head = (head + 1) % slots.length;
        count--;
        notifyAll();
        return item;
    }

    //@ ensures 0 <= \result <= slots.length;
    synchronized int size() {
        return count;
    }
}
