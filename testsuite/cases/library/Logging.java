// Logging changes nothing, but runs the toString of what it is given.
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;

// case loggingChangesNothing: ok
class Logging {
    private static final Logger LOG = Logger.getLogger("orders");
    private static final System.Logger SYSTEM = System.getLogger("orders");

    //@ normal_behavior assignable \nothing;
    //@ ensures \result == lines.size();
    static int count(List<String> lines) {
        int size = lines.size();
        LOG.log(Level.FINE, "lines {0}", lines);
        SYSTEM.log(System.Logger.Level.INFO, "lines {0}", lines);
        return size;
    }

    // case levelMayBeNull: error null
    //@ requires true;
    static int level() { return LOG.getLevel().intValue(); }
}
