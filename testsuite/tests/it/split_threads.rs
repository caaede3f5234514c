//! A client's proofs see what a library does with threads, and a library's proofs are held to what a client does.

use crate::project::Project;

const IMPORTS: &str = "import java.util.*; import java.util.concurrent.*; import java.util.stream.*;";

fn class(name: &str, members: &str) -> String {
    format!("{IMPORTS}\npublic class {name} {{\n{members}\n}}\n")
}

/// The client is accepted with `harmless` in place of `HOLE`, and gets the error with `breaking`.
#[track_caller]
fn assert_twins(library: &str, client: &str, harmless: &str, breaking: &str, error: &str) {
    let project = Project::new(&[("src/Lib.java", &class("Lib", library))]);
    project.jvouch("-d lib src").accepted();
    let check = |hole| {
        project.write("Client.java", class("Client", &client.replace("HOLE", hole)));
        project.jvouch("check -cp lib Client.java")
    };
    check(harmless).accepted();
    check(breaking).rejected(error);
}

/// Both classes are built together. The library is then compiled again alone, as it was and with `breaking` for `HOLE`.
#[track_caller]
fn assert_goes_stale(library: &str, client: &str, harmless: &str, breaking: &str, error: &str) {
    let version = |hole| class("Lib", &library.replace("HOLE", hole));
    let project = Project::new(&[("src/Lib.java", &version(harmless)), ("src/Client.java", &class("Client", client))]);
    project.jvouch("-d out src").accepted();
    project.jvouch("-cp out -d out src/Lib.java").accepted();
    project.write("src/Lib.java", version(breaking));
    project.jvouch("-cp out -d out src/Lib.java").rejected(error);
}

#[test]
fn a_client_knows_the_guard_of_a_list() {
    let library = "private final /*@ spec_public @*/ List<String> all = new ArrayList<>(); \
        /*@ ensures \\result == all.size(); @*/ public synchronized /*@ pure @*/ int size() { return all.size(); } \
        /*@ requires all.size() > 0; @*/ public synchronized void take() { all.remove(0); }";
    let client = "void f(Lib lib) { synchronized (HOLE) { if (lib.size() > 0) lib.take(); } }";
    assert_twins(library, client, "lib", "this", "[precondition]");
}

#[test]
fn a_client_knows_what_a_library_forks() {
    let library = "/*@ ensures true; @*/ public static void later(Runnable r) { new Thread(r).start(); } \
        public static void now(Runnable r) { r.run(); }";
    let client = "int n; /*@ invariant n >= 0; @*/ void f() { Lib.HOLE(() -> n = 0); }";
    assert_twins(library, client, "now", "later", "[race]");
}

#[test]
fn a_client_knows_of_a_parallel_stream() {
    let library = "/*@ ensures true; @*/ public static IntStream ids() { return IntStream.range(0, 8).parallel(); }";
    let client = "int n; /*@ invariant n >= 0; @*/ void f() { HOLE.forEach(i -> n = 0); }";
    assert_twins(library, client, "IntStream.range(0, 8)", "Lib.ids()", "[race]");
}

#[test]
fn a_client_knows_what_a_task_of_the_library_writes() {
    let library = "public static int n, other; /*@ ensures true; @*/ \
        public static void idle() {} public static void start() { new Thread(() -> n = 0).start(); }";
    let client = "/*@ ensures \\result == 1; @*/ int f() { Lib.HOLE = 1; return Lib.HOLE; }";
    assert_twins(library, client, "other", "n", "[postcondition]");
}

#[test]
fn a_task_of_the_client_leaves_alone_what_a_proof_took_to_be_unshared() {
    let library = "private int n, other; public void clear() { n = 0; } public void note() { other = 0; } \
        /*@ ensures \\result == 1; @*/ public int f() { n = 1; return n; }";
    let client = "void f(Lib lib) { new Thread(() -> lib.HOLE()).start(); }";
    assert_twins(library, client, "note", "clear", "`Lib.f` in lib was proved when no other thread used `n`");
}

#[test]
fn a_subclass_holds_the_guard() {
    let library = "protected int n; /*@ ensures \\result == 1; @*/ public synchronized int f() { n = 1; return n; }";
    let client = "static class Own extends Lib { HOLE void clear() { n = 0; } }";
    assert_twins(library, client, "synchronized", "", "was proved when one lock guarded every use of `n`");
}

#[test]
fn a_subclass_keeps_the_lock() {
    let library = "protected Object lock = new Object(), other = new Object(); private int n; \
        /*@ ensures \\result == 1; @*/ public int f() { synchronized (lock) { n = 1; return n; } }";
    let client = "static class Own extends Lib { void reset() { HOLE = new Object(); } }";
    assert_twins(library, client, "other", "lock", "was proved when one lock guarded every use of `n`");
}

#[test]
fn a_client_holds_the_lock_that_a_method_asks_for() {
    let library = "@interface GuardedBy { String value(); } private int n; \
        @GuardedBy(\"this\") public void clear() { n = 0; } /*@ ensures \\result == 1; @*/ \
        public synchronized int f() { n = 1; return n; }";
    let client = "void f(Lib lib) { synchronized (HOLE) { lib.clear(); } }";
    assert_twins(library, client, "lib", "this", "was proved when each of its callers held its lock");
}

#[test]
fn a_client_passes_no_concurrent_list() {
    let library = "/*@ ensures true; @*/ \
        public static void first(List<String> all) { if (!all.isEmpty()) all.get(0); }";
    let client = "void f() { Lib.first(new HOLE<String>()); }";
    assert_twins(library, client, "ArrayList", "CopyOnWriteArrayList", "when it was given no concurrent collection");
}

#[test]
fn a_callback_does_not_wait() {
    let library = "private int n; public synchronized void clear() { n = 0; } /*@ ensures \\result == 1; @*/ \
        public synchronized int f(Runnable r) { n = 1; r.run(); return n; }";
    let client = "void f(Lib lib) { lib.f(() -> { try { HOLE(1); } catch (InterruptedException e) { } }); }";
    assert_twins(library, client, "Thread.sleep", "lib.wait", "which may give up a lock that it holds");
}

#[test]
fn a_field_does_not_become_volatile() {
    let library = "public HOLE int n; public void clear() { n = 0; }";
    let client = "/*@ ensures \\result == 1; @*/ int f(Lib lib) { lib.n = 1; return lib.n; }";
    assert_goes_stale(library, client, "", "volatile", "was proved when no other thread used `n`");
}

#[test]
fn a_method_does_not_start_to_fork() {
    let library = "/*@ ensures true; @*/ public static void run(Runnable r) { HOLE; }";
    let client = "int n; void go() { Lib.run(() -> n = 0); } /*@ ensures \\result == 1; @*/ \
        int f() { n = 1; return n; }";
    assert_goes_stale(library, client, "r.run()", "new Thread(r).start()", "[stale]");
}

#[test]
fn a_proof_does_not_rely_on_what_only_a_later_lambda_uses() {
    let library = "public static int calls; /*@ ensures true; @*/ public static void now(Runnable r) { r.run(); } \
        /*@ ensures \\result == 1; @*/ public static int f() { calls = 1; return calls; }";
    let client = "int n; synchronized void set() { HOLE = 1; } void f() { Lib.now(() -> set()); }";
    assert_twins(library, client, "n", "Lib.calls", "was proved when no other thread used `calls`");
}

#[test]
fn an_overrider_that_a_task_of_the_library_calls_is_a_task() {
    let library = "/*@ ensures true; @*/ protected void rest() {} protected void work() {} \
        public void start() { new Thread(() -> work()).start(); }";
    let client = "static class Own extends Lib { int n; /*@ invariant n >= 0; @*/ protected void HOLE() { n = 0; } }";
    assert_twins(library, client, "rest", "work", "[race]");
}

#[test]
fn a_task_of_the_client_leaves_alone_the_rows_of_a_library() {
    let library = "private final int[][] rows = new int[1][1]; public void clear() { rows[0][0] = 0; } \
        public void idle() {} /*@ ensures \\result == 1; @*/ public int f() { \
        int[] row = rows.length > 0 ? rows[0] : null; if (row == null || row.length == 0) return 1; \
        row[0] = 1; return row[0]; }";
    let client = "void f(Lib lib) { new Thread(() -> lib.HOLE()).start(); }";
    assert_twins(library, client, "idle", "clear", "when no other thread used the arrays and collections of its class");
}
