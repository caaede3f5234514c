package jvouch.tester;

import java.io.IOException;
import java.io.PrintWriter;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tries methods that were compiled with run-time checks, and writes a line for each: its inputs that were tried, those
 * that it admitted, and any failure. A call that takes too long ends the JVM, which jvouch then starts again.
 */
public final class Tester {
    private static final int TRIES_PER_RUN = 20;
    private static final int MOST_SHRINKS = 2000;
    /** How often a model is tried as it is, before it is varied. */
    private static final int FAITHFUL_TRIES = 30;

    /** Whether the running call may reach an overrider. */
    static boolean isDispatched;
    private static volatile long callStarted;
    /** The line to write if the present call never ends. */
    private static volatile String progress;

    private record Run(boolean isAdmitted, Verdict verdict, List<Long> choices, List<String> statements) {}

    private final Plan plan;
    private final Plan.Job job;
    private final Executable callee;

    private Tester(Plan plan, Plan.Job job) throws ClassNotFoundException {
        this.plan = plan;
        this.job = job;
        Class<?> owner = Class.forName(job.owner, false, Tester.class.getClassLoader());
        boolean isConstructor = job.name.equals("<init>");
        callee = Stream.<Executable>of(isConstructor ? owner.getDeclaredConstructors() : owner.getDeclaredMethods())
                .filter(it -> !it.isSynthetic() && (isConstructor || it.getName().equals(job.name)))
                .filter(it -> Stream.of(it.getParameterTypes()).skip(Builder.hasEnclosingInstance(it) ? 1 : 0).map(Class::getName).toList().equals(job.parameterTypes))
                .findFirst().orElseThrow();
        callee.setAccessible(true);
    }

    /** The arguments: the plan, the file for results, the first job, whether to spare it large numbers, seed, runs, and milliseconds. */
    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        Plan plan = new Plan(Path.of(arguments[0]));
        PrintWriter results = new PrintWriter(Files.newBufferedWriter(Path.of(arguments[1])), true);
        int first = Integer.parseInt(arguments[2]);
        watch(results, Long.parseLong(arguments[6]) * 1_000_000);
        for (int index = first; index < plan.jobs.size(); index++) {
            boolean allowsLarge = index > first || !Boolean.parseBoolean(arguments[3]);
            results.println("done\t" + new Tester(plan, plan.jobs.get(index)).search(Long.parseLong(arguments[4]), Integer.parseInt(arguments[5]), allowsLarge));
        }
        // The program may have started threads or added shutdown hooks.
        Runtime.getRuntime().halt(0);
    }

    private static void watch(PrintWriter results, long limit) {
        Thread watcher = new Thread(() -> {
            for (long started = 0; started == 0 || System.nanoTime() - started < limit; started = callStarted) {
                LockSupport.parkNanos(limit / 10);
            }
            results.println(progress);
            Runtime.getRuntime().halt(0);
        });
        watcher.setDaemon(true);
        watcher.start();
    }

    private String search(long seed, int runs, boolean allowsLarge) {
        Random random = new Random(seed * 31 + (job.owner + job.name + job.parameterTypes).hashCode());
        int admitted = 0;
        int tried = 0;
        int faithful = 0;
        while (admitted < runs && tried < (long) runs * TRIES_PER_RUN) {
            progress = "slow\t" + tried + "\t" + admitted + "\t" + faithful;
            boolean isFaithful = tried < FAITHFUL_TRIES * job.models.size() && admitted < runs / 2 + 1;
            Map<String, String> model = model(random, tried, isFaithful);
            Run run = run(new Choices(random, job.constants, allowsLarge && admitted + tried / TRIES_PER_RUN >= runs / 3), model);
            tried++;
            admitted += run.isAdmitted ? 1 : 0;
            faithful += run.isAdmitted && isFaithful ? 1 : 0;
            if (run.verdict != null) {
                String counts = tried + "\t" + admitted + "\t" + faithful + "\t" + isFaithful + "\t";
                return counts + describe(shrink(run, model, counts));
            }
        }
        return tried + "\t" + admitted + "\t" + faithful;
    }

    /** One of the solver's inputs, or some part of one, or none. */
    private Map<String, String> model(Random random, int tried, boolean isFaithful) {
        Map<String, String> model = new HashMap<>();
        if (isFaithful || !job.models.isEmpty() && random.nextBoolean()) {
            model.putAll(job.models.get(tried % job.models.size()));
            model.keySet().stream().sorted().filter(it -> !isFaithful && random.nextInt(3) == 0).toList().forEach(model::remove);
        }
        return model;
    }

    private static String describe(Run run) {
        Verdict verdict = run.verdict;
        Stream<String> fields = Stream.of(verdict.code(), verdict.blamed().getClassName(), "" + verdict.blamed().getLineNumber(), verdict.message());
        // Half a surrogate pair cannot be written.
        return Stream.concat(fields, run.statements.stream()).map(it -> it.replaceAll("\\s+", " ").replaceAll("[\\p{Cs}\\p{Cc}]", "?")).collect(Collectors.joining("\t"));
    }

    private Run run(Choices choices, Map<String, String> model) {
        Builder builder = new Builder(plan, choices, model);
        Run refused = new Run(false, null, choices.made, builder.statements);
        callStarted = System.nanoTime();
        try {
            Builder.Built receiver;
            List<Builder.Built> arguments;
            try {
                isDispatched = true;
                boolean hasReceiver = !(callee instanceof Constructor) && !Modifier.isStatic(callee.getModifiers());
                receiver = hasReceiver ? builder.value(callee.getDeclaringClass(), "this", false, 0) : null;
                arguments = builder.arguments(callee, job.parameterNames, 0);
                builder.checkInvariants();
            } catch (ReflectiveOperationException | RuntimeException | LinkageError | VirtualMachineError unbuilt) {
                return refused;
            }
            builder.statements.add(Builder.spellCall(callee, receiver, arguments) + ";");
            isDispatched = receiver != null && receiver.value().getClass() != callee.getDeclaringClass();
            Builder.invoke(callee, receiver, arguments);
            return new Run(true, null, choices.made, builder.statements);
        } catch (InvocationTargetException ended) {
            Throwable thrown = ended.getCause();
            boolean isRefused = Verdict.isRefusal(thrown) || thrown instanceof VirtualMachineError || precedesPrecondition(thrown);
            return isRefused ? refused : new Run(true, Verdict.of(thrown, plan), choices.made, builder.statements);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError unusable) {
            return refused;
        } finally {
            callStarted = 0;
        }
    }

    /** A constructor checks its precondition only after the constructor that it calls and its initializers. */
    private boolean precedesPrecondition(Throwable thrown) {
        List<StackTraceElement> frames = Verdict.frames(thrown);
        if (!(callee instanceof Constructor) || job.firstLine == 0 || frames.isEmpty()) {
            return false;
        }
        int line = frames.get(frames.size() - 1).getLineNumber();
        StackTraceElement called = frames.get(Math.max(0, frames.size() - 2));
        Class<?> owner = callee.getDeclaringClass();
        boolean isDelegating = frames.size() > 1 && called.getMethodName().equals("<init>")
                && List.of(owner.getName(), owner.getSuperclass().getName()).contains(called.getClassName());
        return isDelegating || line < job.firstLine || line > job.lastLine;
    }

    private Run shrink(Run failure, Map<String, String> model, String counts) {
        int budget = MOST_SHRINKS;
        for (int at = 0, sinceProgress = 0; budget > 0 && sinceProgress++ < failure.choices.size(); at++) {
            for (List<Long> simpler : simplifications(failure.choices, at % failure.choices.size())) {
                progress = "ended\t" + counts + describe(failure);
                budget--;
                Run run = run(new Choices(simpler), model);
                if (failure.verdict.isLike(run.verdict) && isSimpler(run.choices, failure.choices)) {
                    failure = run;
                    sinceProgress = 0;
                    at--;
                    break;
                }
            }
        }
        return failure;
    }

    private static boolean isSimpler(List<Long> one, List<Long> other) {
        for (int i = 0; i < one.size() && one.size() == other.size(); i++) {
            if (!one.get(i).equals(other.get(i))) {
                return Long.compareUnsigned(Math.abs(one.get(i)), Math.abs(other.get(i))) < 0;
            }
        }
        return one.size() < other.size();
    }

    private static List<List<Long>> simplifications(List<Long> choices, int at) {
        List<List<Long>> all = new ArrayList<>();
        for (int length = Math.min(6, choices.size() - at); length > 0; length--) {
            List<Long> shorter = new ArrayList<>(choices);
            shorter.subList(at, at + length).clear();
            all.add(shorter);
        }
        for (long step = choices.get(at); step != 0; step /= 2) {
            List<Long> smaller = new ArrayList<>(choices);
            smaller.set(at, choices.get(at) - step);
            all.add(smaller);
        }
        return all;
    }
}
