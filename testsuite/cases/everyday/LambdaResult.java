// A lambda called through a local means its body.
import java.util.*;
class LambdaResult {
    // case lazyDefault: ok
    //@ ensures true;
    static String lazyDefault(Optional<String> o) { return o.orElseGet(() -> "x"); }
    // case fallback: ok
    //@ ensures true;
    static String fallback(Optional<String> o) { return o.or(() -> Optional.of("x")).get(); }
    // case mapKeeps: ok
    //@ requires o.isPresent();
    static String mapKeeps(Optional<String> o) { return o.map(s -> s + "!").get(); }
}
