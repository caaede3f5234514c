// A stream is parallel wherever it goes, and all that it calls is a task.
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.*;

// case parallelStreamArrivesAsAnArgument: error race
final class Given {
    private int free = 1;
    //@ invariant free >= 0;

    void take(Stream<String> names) { names.forEach(it -> { if (free > 0) free--; }); }

    void run(List<String> names) { take(names.parallelStream()); }
}

// case sequentialStreamArrivesAsAnArgument: ok
final class GivenInOrder {
    private int free = 1;
    //@ invariant free >= 0;

    void take(Stream<String> names) { names.forEach(it -> { if (free > 0) free--; }); }

    void run(List<String> names) {
        names.parallelStream().count();
        take(names.stream());
    }
}

// case oneHalfOfAConcatenationIsParallel: error race
final class Joined {
    private int free = 1;
    //@ invariant free >= 0;

    void run(List<String> names) {
        Stream.concat(names.stream(), names.parallelStream()).forEach(it -> { if (free > 0) free--; });
    }
}

// case streamTurnsParallelInPlace: error race
final class Turned {
    private int free = 1;
    //@ invariant free >= 0;

    void run(List<String> names) {
        Stream<String> stream = names.stream();
        stream.parallel();
        stream.forEach(it -> { if (free > 0) free--; });
    }
}

// case streamHashesItsElementsInParallel: error race
final class Hashed {
    private static int free = 1;
    //@ static invariant free >= 0;

    @Override public int hashCode() { if (free > 0) free--; return 1; }

    static long run(List<Hashed> all) { return all.parallelStream().distinct().count(); }
}

// case bulkOperationOfAMap: error race
final class Bulk {
    private int free = 1;
    //@ invariant free >= 0;

    void run(ConcurrentHashMap<String, String> names) { names.forEach(1, (key, value) -> { if (free > 0) free--; }); }
}

// case plainWalkOverAMap: ok
final class Walk {
    private int free = 1;
    //@ invariant free >= 0;

    void run(ConcurrentHashMap<String, String> names) { names.forEach((key, value) -> { if (free > 0) free--; }); }
}
