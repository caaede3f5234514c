// An inferred result is unboxed, also where a nested generic call and its lambda decide the type.
import java.util.*;
import java.util.stream.*;

class UnboxedInference {
    // case collectedThenUnboxed: ok
    static int count(List<String> all) {
        return all.stream().collect(Collectors.collectingAndThen(Collectors.toList(), it -> it.size()));
    }

    // case anotherBoxIsNoInt: error java
    static int wide(List<String> all) {
        return all.stream().collect(Collectors.collectingAndThen(Collectors.toList(), it -> 1L));
    }
}
