// Inferred frames must cover every object that a callee can reach, by whatever route.
class Frames {
    static final class Box {
        int value;
        /*@ nullable @*/ Box next;
    }

    static void redirectThenWrite(Box holder, Box target) {
        holder.next = target;
        holder.next.value = 1;
    }

    static void writeThroughNewHolder(Box target) {
        Box holder = new Box();
        holder.next = target;
        holder.next.value = 1;
    }

    static void writeThroughArray(Box target) {
        Box[] boxes = {target};
        boxes[0].value = 1;
    }

    static Box same(Box box) {
        return box;
    }

    static void writeThroughResult(Box target) {
        same(target).value = 1;
    }

    static void writeWholeList(/*@ nullable @*/ Box box) {
        if (box != null) {
            box.value = 1;
            writeWholeList(box.next);
        }
    }

    static void writeNewBox() {
        new Box().value = 1;
    }

    // case redirectedPath: error postcondition
    //@ ensures target.value == \old(target.value);
    static void redirectedPath(Box holder, Box target) {
        redirectThenWrite(holder, target);
    }

    // case newHolder: error postcondition
    //@ ensures target.value == \old(target.value);
    static void newHolder(Box target) {
        writeThroughNewHolder(target);
    }

    // case newArray: error postcondition
    //@ ensures target.value == \old(target.value);
    static void newArray(Box target) {
        writeThroughArray(target);
    }

    // case result: error postcondition
    //@ ensures target.value == \old(target.value);
    static void result(Box target) {
        writeThroughResult(target);
    }

    // case deepInAList: error postcondition
    //@ requires target != head;
    //@ ensures target.value == \old(target.value);
    static void deepInAList(Box head, Box target) {
        writeWholeList(head);
    }

    // case anotherObjectIsKept: ok
    //@ requires kept != target;
    //@ ensures kept.value == \old(kept.value);
    static void anotherObjectIsKept(Box kept, Box target) {
        writeThroughNewHolder(target);
        writeThroughResult(target);
        writeNewBox();
    }

    // case writeInALoopReachesAnAlias: error postcondition
    //@ ensures kept.value == \old(kept.value);
    static void writeInALoopReachesAnAlias(Box kept, Box head) {
        for (Box box = head; box != null; box = box.next) {
            box.value = 0;
        }
    }

    // case loopWritesOnlyNewObjects: ok
    //@ ensures kept.value == \old(kept.value);
    static void loopWritesOnlyNewObjects(Box kept, int n) {
        for (int i = 0; i < n; i++) {
            Box box = new Box();
            box.value = i;
        }
    }

    // case oldOfANewObject: error postcondition
    //@ ensures (\forall Box b; b == \result; \old(b.value) == 0);
    static Box oldOfANewObject() {
        return new Box();
    }

    // case arrayHandedToALibrary: error postcondition
    //@ ensures \result == 0;
    static int arrayHandedToALibrary(java.util.Random random) {
        byte[] bytes = new byte[1];
        java.nio.ByteBuffer buffer = java.nio.ByteBuffer.wrap(bytes);
        bytes[0] = 0;
        if (buffer != null) {
            buffer.put((byte) 1);
        }
        return bytes[0];
    }

    // case resultOfAnUnseenMutator: error postcondition
    interface Counter {
        /*@ pure @*/ int count();

        void reset();
    }

    //@ ensures counter.count() == \old(counter.count());
    static void resultOfAnUnseenMutator(Counter counter) {
        counter.reset();
    }

    // case queryIsStableWithoutAMutator: ok
    //@ ensures \result == counter.count();
    static int queryIsStableWithoutAMutator(Counter counter, Box box) {
        int count = counter.count();
        box.value = 1;
        return count;
    }
}
