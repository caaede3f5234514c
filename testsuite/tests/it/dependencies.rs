//! Contracts that travel with class files.

use crate::project::{BAD_CLIENT, GOOD_CLIENT, Project, SHARE};

const RESOURCE: &str = "lib/META-INF/jvouch/lib.Share.json";

#[test]
fn a_contract_in_a_jar_binds_its_clients() {
    let project = Project::new(&[SHARE, GOOD_CLIENT]);
    project.jvouch("-d lib src/lib").accepted();
    project.jar("lib", "jars/share.jar");
    project.jvouch("-cp jars/* -d out src/app").accepted();
    project.write(BAD_CLIENT.0, BAD_CLIENT.1);
    project.jvouch("-cp jars/* -d out src/app").rejected("share.jar/META-INF/jvouch/lib.Share.jml:3");
    project.jvouch("check -p jars --add-modules share src/app").rejected("[precondition]");

    for (resource, message) in [("{\"version\": 1, \"side", "damaged"), ("{\"version\": 99}", "newer jvouch")] {
        project.write(RESOURCE, resource);
        project.jar("lib", "jars/share.jar");
        project.jvouch("check -cp jars/share.jar src/app").rejected("in jars/share.jar").rejected(message);
    }
}

#[test]
fn a_partial_recompile_keeps_the_contracts_complete_and_current() {
    let other =
        ("src/lib/Other.java", "package lib; public class Other { int one() ensures return:pos { return 1; } }");
    let project = Project::new(&[SHARE, BAD_CLIENT, other]);
    project.jvouch("-d lib src/lib").accepted();
    project.jvouch("-d lib -cp lib src/lib/Other.java").accepted();
    project.jvouch("check -cp lib src/app").rejected("[precondition]");

    // The contract in the output folder must not bind the new source.
    project.write(SHARE.0, SHARE.1.replace("requires heads:pos", ""));
    std::fs::remove_file(project.root.join("lib/lib/Other.class")).unwrap();
    project.jvouch("-d lib -cp lib src/lib/Share.java src/app").accepted();
    project.jvouch("check -cp lib src/app").accepted();
    assert!(!project.has("lib/META-INF/jvouch/lib.Other.json"));
}

#[test]
fn inferred_frames_travel_too() {
    let counter = "package lib; public class Counter { public int hits, misses; public void hit() ensures true { count(); } \
        void count() { hits++; } }";
    let client = "class Client { int f(lib.Counter c) requires !c:null ensures return:pos { \
        c.misses = 1; c.hits = 1; c.hit(); return c.misses; } }";
    let project = Project::new(&[("src/lib/Counter.java", counter), ("Client.java", client)]);
    project.jvouch("-d lib src").accepted();
    project.jvouch("check -cp lib Client.java").accepted();
    project.write("Client.java", client.replace("return c.misses", "return c.hits"));
    project.jvouch("check -cp lib Client.java").rejected("[postcondition]");
}

#[test]
fn a_sidecar_ships_with_its_class() {
    let sidecar =
        "package lib;\nclass Share {\n    //: requires heads:pos\n    static int of(int total, int heads);\n}";
    let plain = SHARE.1.replace("requires heads:pos", "");
    let project = Project::new(&[(SHARE.0, &plain), BAD_CLIENT, ("specs/lib/Share.jml", sidecar)]);
    project.jvouch("--spec-path specs -d lib src/lib").accepted();
    project.jvouch("check -cp lib src/app").rejected("[precondition]");
    project.jvouch("-d lib src/lib").accepted();
    assert!(!project.has(RESOURCE));
}

#[test]
fn a_dependency_keeps_the_null_default_that_it_was_proved_with() {
    let library = "package lib; public class Names {\n//@ requires true;\npublic static void take(String name) {} }";
    let client = "class Client { void f() { lib.Names.take(null); } }";
    let project = Project::new(&[("src/lib/Names.java", library), ("Client.java", client)]);
    project.jvouch("-d strict src").accepted();
    project.jvouch("--nullable-by-default -d lenient src").accepted();
    project.jvouch("check --nullable-by-default -cp strict Client.java").rejected("[null]");
    project.jvouch("check -cp lenient Client.java").accepted();
}

/// A client that relies on `call` to leave `Tally.count` alone.
fn client_of(call: &str) -> String {
    format!(
        "class Client {{ int f(lib.Tally t, lib.Step s) requires !t:null && !s:null ensures return:pos {{ \
         t.count = 1; {call}; return t.count; }} }}"
    )
}

const TALLY: (&str, &str) = ("src/lib/Tally.java", "package lib; public class Tally { public int count, other; }");
const STEP: (&str, &str) =
    ("src/lib/Step.java", "package lib; public interface Step { void on(Tally t) ensures true; }");

#[test]
fn a_dependencys_overriders_and_lambdas_count() {
    for maker in [
        "class Maker implements Step { public void on(Tally t) { if (t != null) t.FIELD = 0; } }",
        "class Maker { Step s = t -> { if (t != null) t.FIELD = 0; }; }",
        "class Maker { Step s = new Step() { public void on(Tally t) { if (t != null) t.FIELD = 0; } }; }",
    ] {
        let project = Project::new(&[TALLY, STEP, ("Client.java", &client_of("s.on(t)"))]);
        for (field, status) in [("other", 0), ("count", 1)] {
            project.write("src/lib/Maker.java", format!("package lib; {}", maker.replace("FIELD", field)));
            project.jvouch("-d lib src").accepted();
            project.jvouch("check -cp lib Client.java").ends(status, ["", "[postcondition]"][status as usize]);
        }
    }
}

#[test]
fn a_dependency_may_call_back_into_its_client() {
    let runner = "package lib; public class Runner { public static void run(Step s, Tally t) { s.on(t); } }";
    let project = Project::new(&[
        TALLY,
        STEP,
        ("src/lib/Runner.java", runner),
        ("Client.java", &client_of("lib.Runner.run(s, t)")),
    ]);
    project.jvouch("-d lib src").accepted();
    project.jvouch("check -cp lib Client.java").accepted();
    project.write("Reset.java", "class Reset { lib.Step step = t -> { if (t != null) t.count = 0; }; }");
    project.jvouch("check -cp lib Client.java Reset.java").rejected("[postcondition]");
}

#[test]
fn a_frame_follows_a_callee_that_was_recompiled_alone() {
    let outer = "package lib; public class Outer { public static void run(Tally t) { Inner.run(t); } }";
    let inner = "package lib; class Inner { static void run(Tally t) { t.other = 0; } }";
    let client = client_of("lib.Outer.run(t)");
    let project = Project::new(&[
        TALLY,
        STEP,
        ("src/lib/Outer.java", outer),
        ("src/lib/Inner.java", inner),
        ("Client.java", &client),
    ]);
    project.jvouch("-d lib src").accepted();
    project.jvouch("check -cp lib Client.java").accepted();
    project.write("src/lib/Inner.java", inner.replace("other", "count"));
    project.jvouch("-d lib -cp lib src/lib/Inner.java").accepted();
    project.jvouch("check -cp lib Client.java").rejected("[postcondition]");
}

#[test]
fn contracts_of_version_1_are_still_read() {
    let client = "class Client { int f(Meter m) requires !m:null ensures return:pos { m.limit = 1; m.add(1); return m.limit; } }";
    let project = Project::new(&[
        ("Meter.java", include_str!("../samples/contracts-1/Meter.java")),
        ("lib/META-INF/jvouch/Meter.json", include_str!("../samples/contracts-1/META-INF/jvouch/Meter.json")),
        ("Client.java", client),
    ]);
    project.tool("javac", "-d lib Meter.java");
    project.jvouch("check -cp lib Client.java").accepted();
    project.write("Client.java", client.replace("limit", "total"));
    project.jvouch("check -cp lib Client.java").rejected("[postcondition]");
    project.write("Client.java", client.replace("add(1)", "add(0)"));
    project.jvouch("check -cp lib Client.java").rejected("[precondition]");
}

#[test]
fn only_an_unseen_library_can_write_a_dependencys_fields() {
    let project =
        Project::new(&[TALLY, STEP, ("Client.java", &client_of("Thread.dumpStack()")), ("unseen/notes.txt", "")]);
    project.jvouch("-d lib src").accepted();
    project.jar("unseen", "unseen.jar");
    project.jvouch("check -cp lib Client.java").accepted();
    project.jvouch("check -cp lib:unseen.jar Client.java").rejected("[postcondition]");
    project.jvouch("check -cp lib:unseen.jar -d lib Client.java").accepted();
}
