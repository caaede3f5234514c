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
