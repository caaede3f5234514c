//! The means of gradual adoption.

use crate::project::{BAD_CLIENT, Project, SHARE};

#[test]
fn verify_chooses_how_much_is_proved() {
    let project = Project::new(&[
        ("A.java", "class A { int f(int n) { return 1 / n; } }"),
        ("B.java", "class B {\n//@ ensure x;\nint f; }"),
    ]);
    project.jvouch("check A.java").accepted();
    project.jvouch("check --verify=all A.java").rejected("[division]");
    project.jvouch("check B.java").rejected("[spec]");
    project.jvouch("check --verify=none B.java").accepted();
}

#[test]
fn an_excluded_package_is_trusted_and_still_binds_its_callers() {
    let project = Project::new(&[SHARE, BAD_CLIENT]);
    project.jvouch("check --exclude lib src").rejected("[precondition]");
    project.jvouch("check --include lib,other src").accepted();
    project.jvouch("check --exclude=app --assumptions src").ends(0, "note: [assumption]");
}

#[test]
fn a_baseline_tolerates_old_failures_only() {
    let project = Project::new(&[SHARE, BAD_CLIENT]);
    project.jvouch("check --write-baseline known.json src").accepted();
    project.write(BAD_CLIENT.0, format!("\n\n{}", BAD_CLIENT.1));
    assert_eq!(project.jvouch("check --baseline known.json src").accepted().stderr, "");
    project
        .jvouch("check --baseline known.json --assumptions src")
        .ends(0, "Main.java:5: note: [assumption] the baseline");
    project.write(BAD_CLIENT.0, BAD_CLIENT.1.replace("System.out", "lib.Share.of(1, a.length); System.out"));
    project.jvouch("check --baseline known.json src").rejected("1 error");
}

#[test]
fn a_baseline_follows_an_anonymous_class_past_new_members() {
    let class = "class A { Object f() { return new Object() { int g(int n) { return 1 / n; } }; } }";
    let project = Project::new(&[("A.java", class)]);
    project.jvouch("check --verify=all --write-baseline known.json A.java").accepted();
    project.write("A.java", class.replace("Object f", "int added; Object f"));
    project.jvouch("check --verify=all --baseline known.json A.java").accepted();
    project.write("A.java", class.replace("Object f", "int g(int n) { return 1 / n; } Object f"));
    project.jvouch("check --verify=all --baseline known.json A.java").rejected("1 error");
}

#[test]
fn flags_may_stand_in_a_file_above_the_sources() {
    let increment = "class Sum { int next(int n) requires n:pos ensures return:pos { return n + 1; } }";
    let project = Project::new(&[("src/deep/Sum.java", increment), ("jvouch.toml", "arith = 'math'")]);
    project.jvouch("check --assumptions src/deep/Sum.java").ends(0, "note: [assumption]");
    project.jvouch("check --arith=safe src").rejected("[overflow]");
    project.jvouch("check --arith java src").rejected("[postcondition]");
    project.write("jvouch.toml", "arithmetic = 'math'");
    project.jvouch("check src").ends(2, "jvouch.toml");
}

#[test]
fn warnings_fail_only_under_werror() {
    let project = Project::new(&[(
        "A.java",
        "class A { int f(int n) requires n:pos && n:neg ensures return:pos { return 0; } }",
    )]);
    project.jvouch("check A.java").ends(0, "warning: [vacuous]");
    project.jvouch("check -Werror A.java").rejected("-Werror");
}

#[test]
fn a_sidecar_beside_its_source_is_read_or_warned_of() {
    let project = Project::new(&[
        ("src/A.java", "class A { int f() { return -1; } }"),
        ("src/A.jml", "class A {\n//: ensures return:pos\nint f(); }"),
    ]);
    project.jvouch("check src").ends(0, "warning: src/A.jml is not read");
    project.jvouch("-d out src").ends(0, "warning: src/A.jml is not read");
    assert!(!project.jvouch("check --spec-path src src").rejected("[postcondition]").stderr.contains("warning"));
    assert_eq!(project.jvouch("check --verify=none src").accepted().stderr, "");
}

#[test]
fn an_overrider_that_asks_for_more_binds_the_calls_that_may_reach_it() {
    let source = "class Base { void step(int n) {} void run() { step(0); } }
        class Strict extends Base { void step(int n) requires n:pos {} }";
    let project = Project::new(&[("Base.java", source)]);
    project.jvouch("check Base.java").ends(1, "[precondition]");
    project.write("Base.java", source.replace("step(0)", "step(1)"));
    project.jvouch("check Base.java").accepted();
}

#[test]
fn an_inherited_precondition_binds_calls_through_an_interface_of_the_jdk() {
    let source = "class Base { public void accept(int n) requires n:pos {} }
        class Sink extends Base implements java.util.function.IntConsumer {}
        class Main { void f() { java.util.function.IntConsumer sink = new Sink(); sink.accept(0); } }";
    let project = Project::new(&[("Main.java", source)]);
    project.jvouch("check Main.java").ends(1, "the precondition `n:pos` of `accept`");
    project.write("Main.java", source.replace("accept(0)", "accept(1)"));
    project.jvouch("check Main.java").accepted();
}

#[test]
fn a_contract_binds_each_way_in_which_a_file_with_no_specs_can_meet_it() {
    let specified = "class Spec { int size = 1; /*@ invariant size > 0; @*/
        /*@ requires n > 0; @*/ static int take(int n) { return n; } }
        class Base { /*@ requires Base.isOpen; @*/ Base() {} static boolean isOpen; }
        interface Plain { void put(int n); }
        class Strict implements Plain { /*@ requires n > 0; @*/ public void put(int n) {} }
        interface Source { /*@ ensures \\result > 0; @*/ int next(); }
        record Pair(int a) { /*@ requires Base.isOpen; @*/ public int a() { return a; } }";
    let mut ways = vec![
        "void f() { Spec.take(0); }",
        "java.util.function.IntUnaryOperator f() { return Spec::take; }",
        "Object f() { return new Object() { int n = Spec.take(0); }; }",
        "static int n = Spec.take(0);",
        "int n = Spec.take(0); private User() {} static User f() { return new User(); }",
        "private int g(int n) { return Spec.take(n); } private int h(int n) { return g(n); } int f() { return h(0); }",
        "enum E { A(0); E(int n) { Spec.take(n); } }",
        "static class Sub extends Base {}",
        "void f(Plain it) { it.put(0); }",
        "Source f() { return () -> 0; }",
        "void f(Spec it) { it.size = 0; }",
    ];
    if xtask::jdk::Jdk::discover().unwrap().feature >= 21 {
        ways.push("boolean f(Object it) { return it instanceof Pair(int x) && x > 0; }");
    }
    let project = Project::new(&[("Spec.java", specified)]);
    for (index, way) in ways.iter().enumerate() {
        let text = format!("class User {{ int other() {{ return 1; }} {way} }}");
        project.write(&format!("User{index}.java"), text.replace("User", &format!("User{index}")));
    }
    let run = project.jvouch("check .");
    for (index, way) in ways.iter().enumerate() {
        assert!(run.stderr.contains(&format!("User{index}.java:1: error: [")), "{way}\n{}", run.stderr);
    }
}
