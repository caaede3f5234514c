import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Opens connections on demand, and never has more than its limit. */
final class ConnectionPool {
    static final class Connection {}

    private final Lock lock = new ReentrantLock();
    private final Condition returned = lock.newCondition();
    private final Deque<Connection> idle = new ArrayDeque<>();
    private final int limit;
    private int lent;

    //@ invariant 0 <= lent && lent + idle.size() <= limit;

    //@ requires limit > 0;
    ConnectionPool(int limit) {
        this.limit = limit;
    }

    Connection borrow() throws InterruptedException {
        lock.lock();
        try {
            if (lent == limit) {
                returned.await();
            }
            Connection connection = idle.isEmpty() ? new Connection() : idle.removeFirst();
            lent++;
            return connection;
        } finally {
            lock.unlock(); // error: invariant
        }
    }

    void giveBack(Connection connection) {
        lock.lock();
        try {
            if (lent == 0) {
                throw new IllegalStateException("nothing is lent");
            }
            idle.addLast(connection);
            lent--;
            returned.signal();
        } finally {
            lock.unlock();
        }
    }

    //@ ensures 0 <= \result <= limit;
    int open() {
        lock.lock();
        try {
            return lent + idle.size();
        } finally {
            lock.unlock();
        }
    }
}
