/** The dependency whose contract resource is mutated. */
public class Library implements Runnable {
    static int uses;
    int[] items = new int[4];
    int size;
    //@ invariant 0 <= size && size <= items.length;
    //: define full = size:pos;

    //@ requires size < items.length;
    //@ ensures size == \old(size) + 1;
    public Library add(int item, Library other) {
        items[size++] = item;
        other.run();
        return other;
    }

    @Override
    public void run() {
        Runnable count = () -> uses++;
        try {
            count.run();
        } catch (IllegalStateException e) {
            throw new IllegalArgumentException();
        }
    }
}
