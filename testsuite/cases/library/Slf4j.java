// libraries: org.slf4j:slf4j-api:2.0.17
// A logger runs toString, but no lambda that another library has.
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

class Slf4j {
    private static final Logger LOG = LoggerFactory.getLogger(Slf4j.class);
    static int count, printed;

    static class Loud {
        @Override public String toString() { printed++; return ""; }
    }

    static void countAll(List<String> lines) { lines.forEach(line -> count++); }

    // case loggingRunsNoLambda: ok
    //@ ensures count == \old(count);
    static void quiet(String id) { LOG.info("order {} shipped", id); }

    // case loggingRunsToString: error postcondition
    //@ ensures printed == \old(printed);
    static void loud(Loud id) { LOG.info("order {} shipped", id); }
}
