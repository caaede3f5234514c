// flags: --verify=null
// libraries: org.jspecify:jspecify:1.0.0
// A null check counts along every path, through helpers, and for as long as nothing can undo it.
import java.util.*;
import org.jspecify.annotations.*;

@NullMarked
class Flow {
    @Nullable String name;
    private @Nullable String cached;
    volatile @Nullable String shared;

    void reset() { name = null; }
    void count() { }
    static boolean isSet(@Nullable String text) { return text != null && !text.isEmpty(); }
    static void require(boolean holds) { if (!holds) throw new IllegalStateException(); }

    // case unchecked: error null
    int unchecked(@Nullable String text) { return text.length(); }
    // case checked: ok
    int checked(@Nullable String text) { return text != null && text.length() > 0 ? text.hashCode() : 0; }
    // case throughAHelper: ok
    int helped(@Nullable String text) { return isSet(text) ? text.length() : 0; }
    // case onTheWrongSideOfAHelper: error null
    int misled(@Nullable String text) { return isSet(text) ? 0 : text.length(); }
    // case afterAThrowingHelper: ok
    int required(@Nullable String text) { require(text != null); return text.length(); }
    // case correlatedBranches: ok
    int correlated(int n) { String text = n > 0 ? "x" : null; return n > 5 ? text.length() : 0; }
    // case uncorrelatedBranches: error null
    int uncorrelated(int n) { String text = n > 0 ? "x" : null; return n < 5 ? text.length() : 0; }
    // case fieldOutlastsAHarmlessCall: ok
    int kept() { if (name == null) return 0; count(); return name.length(); }
    // case callUndoesTheCheck: error null
    int undone() { if (name == null) return 0; reset(); return name.length(); }
    // case aliasUndoesTheCheck: error null
    int aliased(Flow other) { if (name == null) return 0; other.name = null; return name.length(); }
    // case fieldThatIsNeverNulled: ok
    int lazily(Runnable work) { if (cached == null) cached = "x"; work.run(); return cached.length(); }
    // case nullFromAnEarlierRound: error null
    int looped(int n) { String text = "x"; int sum = 0; while (n-- > 0) { sum += text.length(); text = null; } return sum; }
    // case nullInAFinallyBlock: error null
    void cleaned(Runnable work) { String text = null; try { work.run(); text = "x"; } finally { text.length(); } }
    // case assertionMayBeOff: error null
    int asserted(@Nullable String text) { assert text != null; return text.length(); }
    // case expectedByACatch: ok
    int caught(@Nullable String text) { try { return text.length(); } catch (NullPointerException e) { return 0; } }
    // case unboxing: error null
    int unboxed(Map<String, Integer> counts) { return counts.get("x"); }
    // case presentKey: ok
    int present(Map<String, Integer> counts) { return counts.containsKey("x") ? counts.get("x") : 0; }
    // case otherFaultsAreNoErrors: ok
    int divided(int[] numbers, int n) { return numbers[n] / n; }
    // case libraryCodeShowsNull: error null
    int parent(java.io.File file) { return file.getParent().length(); }
    // case libraryResultIsTrusted: ok
    int name(java.security.Principal user) { return user.getName().length(); }
    // case trustHidesNoBranch: error null
    int tested(java.security.Principal user, @Nullable String text, int n) { return user.getName() == null ? text.length() : n; }
    // case suppressed: ok
    @SuppressWarnings("NullAway") int suppressed(@Nullable String text) { return text.length(); }
}

class Unmarked {
    // case ownFaultIsAThrow: ok
    int own(Flow flow) { return flow.name.length(); }
    // case nullIntoMarkedCode: error null
    int into(Flow flow) { return flow.lazily(null); }
}
