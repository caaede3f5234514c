import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;

/** Compares a call with the parts of its spec that need no prover. Reports the kind of each breach, and what was seen. */
record Checks(Call call, BiConsumer<String, String> report) {
    /** What `\contents` stands for. */
    private static final Set<String> OBJECT_METHODS = Set.of("equals", "hashCode", "toString", "compareTo");

    void run() throws ReflectiveOperationException {
        Member member = call.member;
        if (call.isGivenBadNull()) {
            if (call.thrown != null && !(call.thrown instanceof NullPointerException) && !member.mayThrow(call.thrown)) {
                report.accept("throw", call.thrown.getClass().getName());
            }
            return;
        }
        if (call.isGivenForeignKey()) {
            report.accept("foreign-key", "ClassCastException");
        }
        if (call.thrown != null && !member.mayThrow(call.thrown)) {
            report.accept("throw", call.thrown.getClass().getName());
        }
        if (call.thrown == null && call.result == null && member.result() != void.class && !member.is("nullable-result")) {
            report.accept("null-result", "null");
        }
        if (member.is("framed")) {
            call.written.stream().map(Call::name).filter(it -> !member.is("writes-" + it)).forEach(it -> report.accept("frame", it));
            call.runs.forEach(this::checkCallback);
        }
        if (member.is("pure")) {
            checkSameResult("varies");
        }
    }

    /** Checks that the call gives the same again, if its result is a plain value. */
    void checkSameResult(String kind) throws ReflectiveOperationException {
        if (call.thrown == null && Call.isPlain(call.result)) {
            try {
                if (!Objects.equals(call.result, call.repeat())) {
                    report.accept(kind, "another result");
                }
            } catch (InvocationTargetException failure) {
                report.accept(kind, "a throw");
            }
        }
    }

    private void checkCallback(Probe.Run run) {
        Member member = call.member;
        if (member.is("runs-anything") || member.is("runs-contents") && OBJECT_METHODS.contains(run.method())
                || member.traits().stream().anyMatch(it -> namesTypeOf(it, run))) {
            return;
        }
        String operand = null;
        for (int i = 0; i < call.operands.length; i++) {
            if (run.object() == call.operands[i]
                    || call.operands[i] instanceof Object[] array && Arrays.stream(array).anyMatch(it -> it == run.object())) {
                operand = Call.name(i);
                boolean isCallItself = i == 0 && run.method().equals(member.target().getName());
                if (isCallItself || member.is("runs-" + operand) || member.is("runs-" + operand + "#" + run.method())) {
                    return;
                }
            }
        }
        report.accept(operand == null ? "callback" : "overrider", operand == null ? run.method() : operand + "." + run.method());
    }

    private static boolean namesTypeOf(String trait, Probe.Run run) {
        if (!trait.startsWith("runs-any:")) {
            return false;
        }
        String[] parts = trait.substring("runs-any:".length()).split("#");
        try {
            return (parts.length == 1 || parts[1].equals(run.method())) && Member.load(parts[0]).isInstance(run.object());
        } catch (ClassNotFoundException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
