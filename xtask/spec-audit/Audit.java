import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Executable;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;

/**
 * Calls the members that {@code members.tsv} lists. It prints rows of a kind, a member and a text: a breach of the spec, a
 * client for the prover, or the number of calls. The arguments are a seed, the calls and the clients for each member, and
 * whether to be thorough.
 */
public final class Audit {
    /** These would end, stop or slow down the audit itself. */
    private static final String UNSAMPLED = "java\\.lang\\.(System\\.(exit|gc)|Thread\\.sleep)\\(.*";

    private static final PrintStream ROWS = new PrintStream(System.out, false, StandardCharsets.UTF_8);
    static final PrintStream ERRORS = System.err;

    private final List<Member> members = new ArrayList<>();
    private final Pool pool;
    private final int calls;
    private final int clients;

    private Audit(int calls, int clients, boolean isThorough) throws Exception {
        this.calls = calls;
        this.clients = clients;
        pool = new Pool(isThorough);
        for (String line : Files.readAllLines(Path.of("members.tsv"))) {
            Optional<Member> member = Member.parse(line).filter(it -> !it.name().matches(UNSAMPLED));
            member.ifPresentOrElse(members::add, () -> print("calls", String.join(".", Arrays.copyOf(line.split("\t"), 2)), "0"));
        }
    }

    public static void main(String[] arguments) throws Exception {
        Watchdog.start();
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "trace");
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(System.out);
        try {
            Audit audit = new Audit(Integer.parseInt(arguments[1]), Integer.parseInt(arguments[2]), Boolean.parseBoolean(arguments[3]));
            for (Member member : audit.members) {
                audit.sample(member, new Random(Long.parseLong(arguments[0]) * 1_000_003 + member.name().hashCode()));
            }
        } finally {
            ROWS.flush();
            System.setErr(ERRORS);
        }
    }

    private void sample(Member member, Random random) throws Exception {
        List<Value> receivers = member.hasReceiver() ? new ArrayList<>(pool.all(member.owner())) : new ArrayList<>();
        Collections.shuffle(receivers, random);
        int wanted = member.parameters().isEmpty() && !receivers.isEmpty() ? receivers.size() : Math.max(calls, 4 * receivers.size());
        Set<String> reported = new HashSet<>();
        Map<String, Set<String>> clientsByOutcome = new TreeMap<>();
        int made = 0;
        for (int i = 0; i < wanted; i++) {
            List<Value> values = operands(member, receivers.isEmpty() ? null : receivers.get(i % receivers.size()), random);
            Call call = values == null ? null : new Call(member, values);
            if (call == null || call.thrown instanceof VirtualMachineError || isIllTyped(call)) {
                continue;
            }
            made++;
            if (member.is("conditioned") && call.isReplayable()) {
                String outcome = call.thrown == null ? "" : call.thrown.getClass().getName();
                clientsByOutcome.computeIfAbsent(outcome, key -> new LinkedHashSet<>()).add(call.client());
            }
            Checks checks = new Checks(call, (kind, seen) -> {
                if (reported.add(kind + seen)) {
                    print(kind, member.name(), seen + " " + call);
                }
            });
            checks.run();
            if (member.is("stateless") && member.hasReceiver() && !call.isGivenBadNull()) {
                disturb(call.operands[0], random);
                checks.checkSameResult("state");
            }
        }
        print("calls", member.name(), String.valueOf(made));
        // Each outcome gets its share of the clients, however rare it is.
        List<Iterator<String>> queues = clientsByOutcome.values().stream().map(Set::iterator).toList();
        for (int left = clients; left > 0 && queues.stream().anyMatch(Iterator::hasNext); ) {
            for (Iterator<String> queue : queues.stream().filter(Iterator::hasNext).toList()) {
                print("client", member.name(), queue.next());
                left--;
            }
        }
    }

    /** The receiver and arguments of a call, of which at most one is null. Gives null if the pool lacks one. */
    private List<Value> operands(Member member, Value receiver, Random random) {
        List<Value> values = new ArrayList<>();
        values.add(!member.hasReceiver() ? Value.NULL : receiver != null ? receiver : pool.any(member.owner(), random));
        for (Class<?> type : member.parameters()) {
            // An Object is often compared with the receiver, so it is sometimes of the same kind.
            boolean isLikeReceiver = type == Object.class && member.hasReceiver() && member.target().getName().equals("equals");
            values.add(pool.any(isLikeReceiver && random.nextBoolean() ? member.owner() : type, random));
        }
        int chosen = random.nextInt(5 + member.parameters().size());
        if (chosen < member.parameters().size() && !member.parameters().get(chosen).isPrimitive()) {
            values.set(chosen + 1, Value.NULL);
        }
        return values.stream().anyMatch(Objects::isNull) ? null : values;
    }

    /** Reflection ignores type arguments, so it makes calls that javac refuses, such as one that adds a string to an EnumSet. */
    private static boolean isIllTyped(Call call) {
        boolean isGeneric = call.member.target() instanceof Executable it
                && Arrays.stream(it.getGenericParameterTypes()).anyMatch(type -> !(type instanceof Class));
        boolean needsEnum = call.member.owner().getSimpleName().startsWith("Enum") && Arrays.stream(call.operands).skip(1)
                .anyMatch(it -> it instanceof Class<?> type && !type.isEnum());
        return needsEnum || isGeneric && call.thrown instanceof ClassCastException;
    }

    /** Calls a few members that change the object. */
    private void disturb(Object object, Random random) throws Exception {
        List<Member> writers = members.stream().filter(it -> it.is("writes-self") && it.owner().isInstance(object)).toList();
        for (int i = 0; i < 4 && !writers.isEmpty(); i++) {
            Member writer = Pool.pick(writers, random);
            List<Value> values = operands(writer, Value.NULL, random);
            if (values != null) {
                values.set(0, new Value("Probe", "", object.getClass(), () -> object));
                new Call(writer, values);
            }
        }
    }

    private static void print(String kind, String member, String text) {
        ROWS.println(kind + "\t" + member + "\t" + text);
    }
}
