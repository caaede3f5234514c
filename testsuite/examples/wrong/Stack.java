// The client pops once too often.
public class Stack {
    private Entry head;

    private static final class Entry {
        private final int value;
        private final Entry rest;

        invariant value:pos;

        Entry(int value, Entry rest) requires value:pos {
            this.value = value;
            this.rest = rest;
        }
    }

    void push(int value) requires value:pos ensures + !head:null {
        head = new Entry(value, head);
    }

    int pop() requires + !head:null ensures return:pos {
        int value = head.value;
        head = head.rest;
        return value;
    }

    public static void main(String[] args) {
        Stack stack = new Stack();
        stack.push(7);
        stack.pop();
        System.out.println(stack.pop()); // error: precondition
    }
}
