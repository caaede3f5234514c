//! A client's overriders, lambdas and subclasses are held to what the proofs of a library assumed.

use crate::project::Project;

pub fn class(name: &str, members: &str) -> String {
    format!("import java.util.*;\npublic class {name} {{\n{members}\n}}\n")
}

fn built(library: &str) -> Project {
    let project = Project::new(&[("src/Lib.java", &class("Lib", library))]);
    project.jvouch("-d lib src").accepted();
    project
}

/// The client is accepted with each of the `harmless` texts in place of `HOLE`, and stale with `breaking`.
#[track_caller]
pub fn assert_twins(library: &str, client: &str, harmless: &[&str], breaking: &str, error: &str) {
    let project = built(library);
    let check = |hole| {
        project.write("Client.java", class("Client", &client.replace("HOLE", hole)));
        project.jvouch("check -cp lib Client.java")
    };
    for hole in harmless {
        check(hole).accepted();
    }
    check(breaking).rejected("Client.java:3: error: [stale] ").rejected(error);
}

const DIVIDES_AFTER_CALL: &str = "private int n, other; public void set(int v) { n = v; } public void note() { other++; } \
    public int get() { return n; } /*@ ensures true; @*/ public int run(Runnable r) { n = 1; r.run(); return 10 / n; }";
const RUNS: &str = "int calls; List<String> log = new ArrayList<>(); void f(Lib lib) { lib.run(() -> HOLE); }";

#[test]
fn a_lambda_leaves_alone_what_the_proof_knew_before_the_call() {
    let harmless = ["calls++", "log.add(\"\")", "lib.note()", "lib.get()", "new Lib().set(0)"];
    let error = "`Lib.run` in lib was proved without a lambda in `Client.f`, which may write `Lib.n`";
    assert_twins(DIVIDES_AFTER_CALL, RUNS, &harmless, "lib.set(0)", error);
}

#[test]
fn a_call_is_open_however_it_is_reached() {
    let library = "public int n; protected void hook() {} void pass() { hook(); } \
        /*@ ensures \\result == 10; @*/ public int run() { n = 1; pass(); return 10 / n; }";
    let named = "static class Own extends Lib { int calls; protected void hook() { HOLE = 0; } }";
    assert_twins(library, named, &["calls"], "n", "the overrider `Client.Own.hook`, which may write `Lib.n`");
    let anonymous = "Lib f() { return new Lib() { int calls; protected void hook() { HOLE = 0; } }; }";
    assert_twins(library, anonymous, &["calls"], "n", "an overrider in `Client.f`");
}

#[test]
fn the_jdk_may_run_a_clients_code_for_the_library() {
    let library = "public static int n; /*@ ensures true; @*/ \
        public static int f(Set<Object> all, Object o) { n = 1; all.contains(o); return 10 / n; }";
    let client = "static int calls; public int hashCode() { HOLE = 0; return 1; }";
    assert_twins(library, client, &["calls"], "Lib.n", "`Client.hashCode`, which may write `Lib.n`");
}

const LISTENER: &str = "public interface Listener { void changed(); }";

#[test]
fn a_listener_needs_no_invariant_that_is_broken_at_the_call() {
    let library = "private int n = 1; /*@ invariant n > 0; @*/ public int share() { return 10 / n; } \
        public void reload(Listener l) { n = 0; try { l.changed(); } finally { n = 1; } } \
        public void set(int v) { if (v > 0) n = v; } public int run(Runnable r) { r.run(); return 10 / n; }";
    let client = "int calls; void f(Lib lib) { HOLE; }";
    let harmless = ["lib.reload(() -> calls++)", "lib.run(() -> lib.share())", "lib.run(() -> lib.set(2))"];
    let error = "needs the invariants of `Lib` while they may be broken";
    assert_twins(&format!("{LISTENER} {library}"), client, &harmless, "lib.reload(() -> lib.share())", error);
}

#[test]
fn a_listener_may_call_back_if_its_throw_would_leave_the_invariant_whole() {
    let library = "private final List<Listener> all = new ArrayList<>(); private int n; /*@ invariant n >= 0; @*/ \
        public void listen(Listener l) { all.add(l); } public int get() { return n; } \
        private void tell() { for (Listener l : new ArrayList<>(all)) if (l != null) l.changed(); } \
        /*@ requires v >= 0; @*/ public void set(int v, Runnable r) { n = v; tell(); r.run(); }";
    let client = "static class Log implements Lib.Listener { final List<String> lines = new ArrayList<>(); \
        public void changed() { lines.add(\"\"); } public String toString() { return \"log\"; } } \
        void f(Lib lib) { lib.listen(new Log()); lib.listen(() -> lib.get()); lib.set(1, () -> lib.get()); }";
    let project = built(&format!("{LISTENER} {library}"));
    project.write("Client.java", class("Client", client));
    project.jvouch("check -cp lib Client.java").accepted();
}

#[test]
fn a_listener_may_write_its_own_arrays_if_those_of_the_library_are_private() {
    let library = "private final int[] cell = new int[1]; public void wipe() { if (cell.length > 0) cell[0] = 0; } \
        /*@ ensures true; @*/ public int f(Listener l) { if (cell.length == 0) return 0; cell[0] = 1; l.changed(); return 10 / cell[0]; }";
    let client = "void f(Lib lib, int[] own) { lib.f(() -> HOLE); }";
    assert_twins(&format!("{LISTENER} {library}"), client, &["own[0]++"], "lib.wipe()", "the contents of `Lib.cell`");
}

#[test]
fn a_listener_leaves_alone_the_arrays_that_the_library_is_given() {
    let library = "/*@ requires a.length > 0; @*/ public static int f(int[] a, Listener l) { a[0] = 1; l.changed(); return 10 / a[0]; }";
    let client = "void f(int[] ints, long[] longs) { Lib.Listener l = () -> HOLE[0] = 0; }";
    assert_twins(&format!("{LISTENER} {library}"), client, &["longs"], "ints", "the elements of an array of int");
}

#[test]
fn a_method_with_no_contract_keeps_the_bodies_that_a_proof_saw() {
    let library = "protected int limit() { return 1; } /*@ ensures \\result > 0; @*/ protected int size() { return 1; } \
        protected String unused() { return \"\"; } /*@ ensures true; @*/ public int f() { return limit() + size(); }";
    let client = "static class Own extends Lib { protected HOLE }";
    let harmless = ["int size() { return 2; }", "String unused() { return \"own\"; }"];
    assert_twins(library, client, &harmless, "int limit() { return 0; }", "took `Lib.limit`, which has no `ensures`");
}

#[test]
fn a_query_reads_nothing_that_the_proof_writes_between_two_calls() {
    let library = "public interface Keyed { /*@ pure @*/ int key(); } /*@ ensures \\result; @*/ public static boolean \
        f(Keyed k, int[] a) { int first = k.key(); if (a.length > 0) a[0]++; return first == k.key(); }";
    let client = "static class Own implements Lib.Keyed { int key; final int[] cell = {0}; \
        public int key() { return cell.length > 0 ? HOLE : 0; } }";
    assert_twins(library, client, &["key"], "cell[0]", "reads the elements of an array of int while that may change");
}

#[test]
fn an_implementation_may_keep_its_state_in_a_collection() {
    let library = "public interface Bag { /*@ pure @*/ int size(); /*@ ensures size() >= 0; @*/ void clear(); } \
        /*@ ensures \\result >= 0; @*/ public static int f(Bag b) { b.clear(); return b.size(); }";
    let client = "static class Own implements Lib.Bag { private final List<String> all = new ArrayList<>(); \
        public int size() { return all.size(); } public void clear() { all.clear(); } }";
    let project = built(library);
    project.write("Client.java", class("Client", client));
    let said = project.jvouch("check -cp lib Client.java").stderr;
    assert!(!said.contains("[stale]"), "{said}");
}

#[test]
fn a_subclass_adds_no_invariant_over_what_the_library_writes() {
    let library = "protected int level, spare; /*@ ensures level == 0 && spare == 0; @*/ public Lib() {} \
        public void reset() { level = -1; }";
    let client = "static class Own extends Lib { /*@ invariant HOLE >= 0; @*/ }";
    assert_twins(library, client, &["spare"], "level", "`Lib.reset` in lib was proved without this clause");
}

#[test]
fn a_subclass_does_not_clone_what_an_invariant_reads() {
    let library = "private final int[] e = {1}; private int k = 1; /*@ invariant e.length == 1 && e[0] == k; @*/";
    let client = "static class Own extends Lib implements HOLE { }";
    assert_twins(library, client, &["RandomAccess"], "Cloneable", "whose copies share the object in `Lib.e`");
}

#[test]
fn a_client_makes_no_kind_of_map_that_the_proof_ruled_out() {
    let library = "/*@ ensures true; @*/ public static void tag(Map<String, String> m) { \
        if (m.containsKey(\"a\")) return; m.put(\"A\", \"x\"); assert !m.containsKey(\"a\"); }";
    let client = "void f() { Lib.tag(new HOLE); }";
    assert_twins(
        library,
        client,
        &["HashMap<>()"],
        "TreeMap<>(String.CASE_INSENSITIVE_ORDER)",
        "makes a `java.util.TreeMap` of that kind",
    );
}

#[test]
fn a_later_build_judges_only_the_libraries_that_have_not_met() {
    let counter = class("Counter", "public static int n; /*@ requires true; @*/ void f() {}");
    let library =
        "/*@ ensures true; @*/ public static int run(Runnable r) { Counter.n = 1; r.run(); return 10 / Counter.n; }";
    let project = Project::new(&[("base/Counter.java", &counter), ("src/Lib.java", &class("Lib", library))]);
    project.write("app/App.java", class("App", "/*@ requires true; @*/ void f() {}"));
    project.jvouch("-d counter base").accepted();
    project.jvouch("-cp counter -d lib src").accepted();
    let tasks = |field| {
        format!("static int own; /*@ ensures true; @*/ public static Runnable f() {{ return () -> {field} = 0; }}")
    };
    for (folder, field) in [("harmless", "own"), ("breaking", "Counter.n")] {
        project.write("other/Tasks.java", class("Tasks", &tasks(field)));
        project.jvouch(&format!("-cp counter -d {folder} other")).accepted();
    }
    project.jvouch("check -cp counter:lib:harmless app").accepted();
    project
        .jvouch("check -cp counter:lib:breaking app")
        .rejected("a lambda or local class in `Tasks.f`, which may write");
    project
        .jvouch("check --assumptions --trust-stale Lib -cp counter:lib:breaking app")
        .ends(0, "trust-stale tolerates");
}

#[test]
fn a_lambda_that_was_accepted_relies_on_what_it_calls() {
    let project = built(DIVIDES_AFTER_CALL);
    project.write("app/Client.java", class("Client", &RUNS.replace("HOLE", "Util.log(lib)")));
    project.write("app/Util.java", class("Util", "static void log(Lib lib) { }"));
    project.jvouch("-cp lib -d out app").accepted();
    project.write("app/Util.java", class("Util", "static void log(Lib lib) { lib.set(0); }"));
    project.jvouch("-cp lib:out -d out app/Util.java").rejected("[stale] `Client` in out was proved when `Util` wrote");
}

#[test]
fn a_lambda_that_stays_in_the_output_folder_must_be_seen() {
    let project = Project::new(&[("src/Client.java", &class("Client", &RUNS.replace("HOLE", "lib.set(0)")))]);
    project.write("src/Lib.java", class("Lib", &DIVIDES_AFTER_CALL.replace("10 / n", "n")));
    project.jvouch("-d out src").accepted();
    project.write("src/Lib.java", class("Lib", DIVIDES_AFTER_CALL));
    project.jvouch("-d out src/Lib.java").rejected("[stale] `Client` in out has code that `Lib.run` may run");
    project.jvouch("-cp out -d out src/Lib.java").rejected("[division]");
}

#[test]
fn a_part_of_a_build_may_be_compiled_again_as_it_is() {
    let library = "protected int level = 1; protected void hook() {} /*@ ensures level == 1; @*/ public Lib() {} \
        /*@ ensures level == 1; @*/ public void reset() { level = 1; hook(); }";
    let client =
        "static class Own extends Lib { int calls; /*@ invariant level > 0; @*/ protected void hook() { calls++; } }";
    let project =
        Project::new(&[("src/Lib.java", &class("Lib", library)), ("src/Client.java", &class("Client", client))]);
    project.jvouch("-d out src").accepted();
    project.jvouch("-cp out -d out src/Client.java").accepted();
    project.write("src/Client.java", class("Client", &client.replace("level > 0", "level == 1")));
    project
        .jvouch("-cp out -d out src/Client.java")
        .rejected("[stale] `Lib` in out was proved against another contract");
}

#[test]
fn any_annotation_named_nullable_allows_null_in_a_dependency() {
    let kept = "@java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) public @interface";
    let api = "@org.jspecify.annotations.NullMarked public class Api { public static native String sure(); \
        @other.Nullable public static native String maybe(); }";
    let project = Project::new(&[
        ("NullMarked.java", &format!("package org.jspecify.annotations; {kept} NullMarked {{}}")),
        ("Nullable.java", &format!("package other; {kept} Nullable {{}}")),
        ("Api.java", api),
    ]);
    project.tool("javac", "-d lib NullMarked.java Nullable.java Api.java");
    let check = |method| {
        project.write(
            "Client.java",
            class("Client", &format!("/*@ ensures true; @*/ int f() {{ return Api.{method}().length(); }}")),
        );
        project.jvouch("check -cp lib Client.java")
    };
    check("sure").accepted();
    check("maybe").rejected("[null]");
}

#[test]
fn a_comparator_may_run_the_functions_that_it_was_made_from() {
    let library = "public static int n; /*@ ensures true; @*/ public static int sort(Comparator<String> order) { \
        List<String> own = new ArrayList<>(); own.add(\"a\"); own.add(\"b\"); n = 1; own.sort(order); return 10 / n; }";
    let client = "int calls; void f() { Comparator<String> c = Comparator.comparing(s -> HOLE = 0); if (c != null) Lib.sort(c); }";
    assert_twins(library, client, &["calls"], "Lib.n", "which may write `Lib.n`");
}

#[test]
fn an_overrider_neither_keeps_nor_writes_an_array_that_the_library_lends_it() {
    let send = |array| format!("try {{ out.write({array}, 0, 1); }} catch (Exception e) {{ }}");
    let libraries = [
        format!(
            "/*@ ensures true; @*/ public static int f(java.io.OutputStream out) {{ byte[] b = {{1}}; {} return 10 / b[0]; }}",
            send("b")
        ),
        format!(
            "private final byte[] head = {{1}}; /*@ invariant head.length == 1 && head[0] > 0; @*/ \
            public void f(java.io.OutputStream out) {{ {} }}",
            send("head")
        ),
        format!(
            "private static final byte[] HEAD = {{1}}; public static void f(java.io.OutputStream out) {{ {} }} \
            /*@ ensures true; @*/ public static int g() {{ return 10 / HEAD[0]; }}",
            send("HEAD")
        ),
    ];
    let client = "static class Sink extends java.io.OutputStream { byte[] own; public void write(int b) {} \
        public void write(byte[] b, int from, int count) { HOLE; } void spoil() { own[0] = 0; } }";
    for library in libraries {
        assert_twins(&library, client, &["own = b.clone()"], "own = b", "which may keep or write");
        assert_twins(&library, client, &[], "b[0] = 0", "`Client.Sink.write`");
    }
}

#[test]
fn an_initializer_of_the_library_may_give_its_object_a_second_name() {
    let library = |second: &str| {
        format!(
            "protected static final StringBuilder TEXT = new StringBuilder(); public static final {second}; \
            /*@ ensures true; @*/ public void f() {{ }}"
        )
    };
    let client = "static class Own extends Lib { /*@ invariant TEXT != null && TEXT.length() == 0; @*/ \
        Own() { while (TEXT == null || TEXT.length() != 0) { } } }";
    let check = |second| {
        let project = built(&library(second));
        project.write("Client.java", class("Client", client));
        project.jvouch("check -cp lib Client.java")
    };
    check("int[] OTHER = {0}").accepted();
    check("StringBuilder OTHER = TEXT.reverse()").rejected("[stale]");
}

#[test]
fn an_overrider_adds_no_precondition_to_a_call_in_compiled_code() {
    let library = "public interface Hook { int run(int x); } /*@ ensures true; @*/ public void f() { } \
        public static int call(Hook hook) { return hook.run(0); }";
    let client = "static class Own implements Lib.Hook { /*@ HOLE; @*/ public int run(int x) { return x; } }";
    assert_twins(library, client, &["ensures true"], "requires x > 0", "whose precondition it may not meet");
}

#[test]
fn an_overrider_of_the_jdk_throws_no_more_than_a_proof_allowed_for() {
    let library = "/*@ ensures \\result; @*/ public static boolean f(Number n) { \
        try { n.intValue(); return true; } catch (IllegalStateException e) { return false; } }";
    let client = "void f() { Lib.f(new Number() { public long longValue() { return 0; } public float floatValue() { return 0; } \
        public double doubleValue() { return 0; } public int intValue() { HOLE } }); }";
    assert_twins(library, client, &["return 0;"], "throw new IllegalStateException();", "which may throw");
}

#[test]
fn an_invariant_of_a_subclass_reads_no_object_that_the_library_was_given() {
    let client = "static class Own extends Lib { /*@ invariant text != null && text.length() == 0; @*/ \
        Own() { super(new StringBuilder()); while (text == null || text.length() != 0) { } } }";
    let check = |value: &str| {
        let library = format!(
            "protected final StringBuilder text; public Lib(StringBuilder given) {{ text = {value}; }} \
            /*@ ensures true; @*/ public void f() {{ }}"
        );
        let project = built(&library);
        project.write("Client.java", class("Client", client));
        project.jvouch("check -cp lib Client.java")
    };
    check("new StringBuilder()").accepted();
    check("given").rejected("other code may reach the object in `Lib.text`");
}

#[test]
fn a_call_through_the_jdk_meets_the_precondition_of_a_librarys_overrider() {
    let overrider = "/*@ requires x > 0; @*/ public int applyAsInt(int x) { return 10 / x; }";
    let named = format!("public static class Own implements java.util.function.IntUnaryOperator {{ {overrider} }}");
    let anonymous = format!(
        "public static Object make() {{ return new java.util.function.IntUnaryOperator() {{ {overrider} }}; }}"
    );
    let check = |library: &str, call: &str| {
        let project = built(library);
        let client = format!("int f(java.util.function.IntUnaryOperator op) {{ return {call}; }}");
        project.write("Client.java", class("Client", &client));
        project.jvouch("check -cp lib Client.java")
    };
    check(&named, "new Lib.Own().applyAsInt(1)").accepted();
    check(&named, "op.applyAsInt(0)").rejected("[precondition] this call may reach `Own.applyAsInt`");
    check(&anonymous, "op.applyAsInt(0)").rejected("whose precondition only its own build can check");
}

#[test]
fn a_listener_leaves_alone_what_the_proof_knew_of_a_new_object() {
    let array = "public interface Seen { void on(int[] a); } \
        /*@ ensures true; @*/ public static int f(Seen seen) { int[] b = {1}; seen.on(b); return 10 / b[0]; }";
    assert_twins(
        array,
        "int n; void f() { Lib.f(b -> HOLE); }",
        &["n = b.length"],
        "b[0] = 0",
        "a lambda in `Client.f`",
    );
    let object = "public static class Box { public int n; } public interface Seen { void on(Box box); } \
        /*@ ensures true; @*/ public static int f(Seen seen) { Box b = new Box(); seen.on(b); return 10 / (1 - b.n); }";
    assert_twins(object, "int n; void f() { Lib.f(b -> HOLE); }", &["n = b.n"], "b.n = 1", "`Lib.Box.n`");
}

#[test]
fn an_overrider_is_run_by_the_to_string_that_its_class_inherits() {
    let library = "private int n; public void set(int v) { n = v; } public record Box(Object held) { } \
        /*@ ensures true; @*/ public int f(Object o) { n = 1; String s = \"\" + o; return 10 / n; } \
        /*@ ensures true; @*/ public int g(Box box) { n = 1; String s = box.toString(); return 10 / n; }";
    let clients = [
        "lib.f(new Object() { public int hashCode() { HOLE; return 0; } });",
        "lib.f(new Exception() { public String getMessage() { HOLE; return \"\"; } });",
        "lib.g(new Lib.Box(new Object() { public String toString() { HOLE; return \"\"; } }));",
    ];
    for client in clients {
        let client = format!("int calls; void f(Lib lib) {{ {client} }}");
        assert_twins(library, &client, &["calls++"], "lib.set(0)", "may write `Lib.n`");
    }
}

#[test]
fn an_overrider_is_run_by_a_method_that_its_class_inherits_from_a_collection() {
    let library = "public static int n; /*@ ensures true; @*/ public static int f(Collection<String> all) { \
        n = 1; all.add(\"\"); return 10 / n; }";
    let client =
        "int calls; void f() { Lib.f(new ArrayDeque<String>() { public void addLast(String it) { HOLE; } }); }";
    assert_twins(library, client, &[], "Lib.n = 0", "may write `Lib.n`");
}
