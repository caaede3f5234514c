import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;

/** Compares a call with the parts of its spec that need no prover. Reports the kind of each breach, and what was seen. */
record Checks(Call call, BiConsumer<String, String> report) {
    /** What a member with no `callable` clause may run. */
    private static final Set<String> OBJECT_METHODS = Set.of("equals", "hashCode", "toString", "compareTo");

    void run() throws ReflectiveOperationException {
        Member member = call.member;
        if (call.isGivenBadNull()) {
            if (call.thrown == null) {
                report.accept("null-accepted", "returns");
            } else if (!(call.thrown instanceof NullPointerException) && !member.mayThrow(call.thrown)) {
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
        if (member.is("calls-anything") || !member.is("calls-nothing") && OBJECT_METHODS.contains(run.method())) {
            return;
        }
        for (int i = 0; i < call.operands.length; i++) {
            boolean isConcrete = !Modifier.isAbstract(call.type(i).getModifiers()) && call.type(i) != Object.class;
            if (run.object() == call.operands[i] && (i == 0 || isConcrete)) {
                if (i > 0 || !run.method().equals(member.target().getName())) {
                    report.accept("overrider", Call.name(i) + "." + run.method());
                }
                return;
            }
        }
        report.accept("callback", run.method());
    }
}
