import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** A cache that many threads read at once, and that starts afresh when it is full. */
final class BoundedCache {
    private final ReadWriteLock lock = new ReentrantReadWriteLock();
    private final Map<String, String> entries = new HashMap<>();
    private final int limit;

    //@ invariant 0 < limit && entries.size() <= limit;

    //@ requires limit > 0;
    BoundedCache(int limit) {
        this.limit = limit;
    }

    //@ ensures entries.get(key) == value;
    void put(String key, String value) {
        lock.writeLock().lock();
        try {
            if (entries.size() == limit && entries.containsKey(key)) {
                entries.clear();
            }
            entries.put(key, value);
        } finally {
            lock.writeLock().unlock(); // error: invariant
        }
    }

    String get(String key, String fallback) {
        lock.readLock().lock();
        try {
            return entries.containsKey(key) ? entries.get(key) : fallback;
        } finally {
            lock.readLock().unlock();
        }
    }
}
