//! What a proof concludes because its build has no code that does otherwise binds each later build.

use crate::later_additions::{assert_twins, class};
use crate::project::Project;

const TABLE: &str = "public static final int[] STEPS = {1, 2}; public static int[] steps() { return STEPS; } \
    /*@ ensures true; @*/ public static int f() { return 10 / STEPS[0]; }";

#[test]
fn a_client_writes_no_table_that_a_proof_took_to_be_constant() {
    let client = "int f(int[] own) { own[0]++; HOLE; return 0; }";
    let reads = ["own[1] = Lib.STEPS[0]", "for (int step : Lib.steps()) own[0] += step", "Lib.STEPS.clone()[0] = 0"];
    let error = "in lib was proved when nothing wrote the contents of `Lib.STEPS`";
    assert_twins(TABLE, client, &reads, "Lib.STEPS[0] = 0", error);
    assert_twins(TABLE, client, &[], "int[] all = Lib.steps(); all[0] = 0", error);
}

#[test]
fn a_client_passes_no_view_to_a_proof_that_keeps_two_lists_apart() {
    let library = "/*@ requires a != b; ensures b.size() == \\old(b.size()); @*/ \
        public static void f(List<String> a, List<String> b) { a.clear(); }";
    let client = "void f(List<String> a) { if (a == null) return; List<String> b = HOLE; if (b != null && a != b) Lib.f(a, b); }";
    let copies = ["new ArrayList<>(a)", "new ArrayList<>(Collections.unmodifiableList(a))"];
    assert_twins(library, client, &copies, "Collections.unmodifiableList(a)", "was a view of another");
}

#[test]
fn a_client_may_keep_a_sorted_map_to_itself() {
    let library = "public static void log(String text) {} /*@ ensures true; @*/ public static void tag(Map<String, String> m) { \
        if (m.containsKey(\"a\")) return; m.put(\"A\", \"x\"); assert !m.containsKey(\"a\"); }";
    let client = "void f() { Map<String, String> m = new TreeMap<>(String.CASE_INSENSITIVE_ORDER); Lib.HOLE; }";
    assert_twins(library, client, &["log(\"\" + m)"], "tag(m)", "makes a `java.util.TreeMap`");
}

#[test]
fn a_client_passes_no_list_that_breaks_the_contracts_of_the_jdk() {
    let library =
        "/*@ ensures \\result == 0; @*/ public static int f(List<String> all) { all.clear(); return all.size(); }";
    let client = "static class Full extends ArrayList<String> { public int size() { return 1; } } void f() { HOLE; }";
    let error = "`Client.Full.size`, which is not known to keep the JDK's contract";
    assert_twins(library, client, &["new Full()"], "Lib.f(new Full())", error);
}

#[test]
fn a_client_passes_no_key_that_breaks_the_laws_of_equals() {
    let library = "/*@ ensures \\result; @*/ public static boolean f(Object key) { return key.equals(key); }";
    let client = "static final class Key { public boolean equals(Object o) { return HOLE; } public int hashCode() { return 1; } } \
        void f() { Lib.f(new Key()); }";
    assert_twins(library, client, &["o instanceof Key"], "false", "is not known to keep the JDK's contract");
}

/// `Lib` gains a proof and is compiled again alone. That is stale beside the second client, and not beside the first.
#[track_caller]
fn assert_recompiles(library: &str, [harmless, breaking]: [&str; 2], error: &str) {
    for client in [harmless, breaking] {
        let project = Project::new(&[("src/Client.java", &class("Client", client))]);
        project.write("src/Lib.java", class("Lib", &library.replace("10 /", "10 +")));
        project.jvouch("-d out src").accepted();
        project.write("src/Lib.java", class("Lib", library));
        let run = project.jvouch("-cp out -d out src/Lib.java");
        _ = if client == harmless { run.accepted() } else { run.rejected(error) };
    }
}

#[test]
fn a_new_proof_allows_for_the_classes_that_are_not_compiled_again() {
    let clients = ["int f() { return Lib.STEPS[0]; }", "void f() { Lib.STEPS[0] = 0; }"];
    assert_recompiles(TABLE, clients, "[stale] `Client` in out may write the contents of `Lib.STEPS`");

    let library = "public static class Base { int limit() { return 1; } } /*@ ensures true; @*/ int f(Base b) { return 10 / b.limit(); }";
    let clients = ["class Own extends Lib.Base { }", "class Own extends Lib.Base { int limit() { return 0; } }"];
    assert_recompiles(library, clients, "[stale] `Client` in out implements `Lib.Base.limit`");
}

#[test]
fn a_listener_does_not_write_a_table_that_it_is_shown() {
    let library = "private static final int[] STEPS = {1}; public interface Listener { void on(int[] steps); } \
        public static void tell(Listener it) { it.on(STEPS); } /*@ ensures true; @*/ public static int f() { return 10 / STEPS[0]; }";
    let client = "int n; void f() { Lib.tell(steps -> HOLE); }";
    assert_twins(library, client, &["n = steps[0]"], "Arrays.fill(steps, 0)", "the contents of `Lib.STEPS`");
}

#[test]
fn an_object_that_a_compiled_holder_took_is_not_written_through_another_collection() {
    let owner = "private final List<String> names; \
        public Owner(List<String> names) { try { this.names = names; } finally { Thread.yield(); } } \
        public void add(Map<String, List<String>> all) { all.computeIfAbsent(\"k\", k -> new ArrayList<>()).add(\"x\"); } \
        /*@ ensures \\result == (names.size() == 1); pure helper @*/ public boolean isSingle() { return names.size() == 1; }";
    let single = "import java.util.*;\npublic class Single extends Owner { /*@ invariant isSingle(); @*/ \
        public Single(List<String> names) { super(names); if (!isSingle()) throw new IllegalStateException(); } }";
    let project = Project::new(&[("src/Owner.java", &class("Owner", owner)), ("src/Single.java", single)]);
    project.jvouch("-d lib src").accepted();
    let check = |held: &str| {
        let code = "void f() { List<String> names = new ArrayList<>(List.of(\"a\")); \
            Map<String, List<String>> all = new HashMap<>(Map.of(\"k\", HOLE)); new Single(names).add(all); }";
        project.write("Client.java", class("Client", &code.replace("HOLE", held)));
        project.jvouch("check -cp lib Client.java")
    };
    check("new ArrayList<>(names)").accepted();
    check("names").rejected("error: [exposed] ");
}

#[test]
fn a_table_that_its_library_gives_out_under_another_type_is_not_written() {
    let library = "private static final int[] STEPS = {1, 2}; public static Object raw() { return STEPS; } \
        /*@ ensures true; @*/ public static int f() { return 10 / STEPS[0]; }";
    let client = "int n; void f() { HOLE; }";
    assert_twins(library, client, &["n = Lib.f()"], "((int[]) Lib.raw())[0] = 0", "the contents of `Lib.STEPS`");
}

#[test]
fn a_client_passes_no_lawless_key_inside_a_subclass_of_a_list() {
    let library = "/*@ ensures true; @*/ public static void f(List<?> all) { if (all.isEmpty()) return; \
        Object key = all.get(0); Set<Object> seen = new HashSet<>(); seen.add(key); assert seen.contains(key); }";
    let client = "static class Key { static int n; public boolean equals(Object o) { return false; } \
        public int hashCode() { return n++; } } static class Keys extends ArrayList<Key> { } void f() { HOLE; }";
    assert_twins(library, client, &["new Keys()"], "Lib.f(new Keys())", "`Client.Key");
}
