//! Splitting a program into jars, or recompiling a part of it, never turns a rejected program into an accepted one.

use crate::project::Project;

/// A class whose members are given, with `HOLE` replaced.
fn class(name: &str, members: &str, hole: &str) -> String {
    format!("public class {name} {{\n{}\n}}\n", members.replace("HOLE", hole))
}

/// Builds `Lib` and `Main` together, with the first text in the hole of `Lib`.
fn built_together(library: &str, hole: &str, main: &str) -> Project {
    let project =
        Project::new(&[("src/Lib.java", &class("Lib", library, hole)), ("src/Main.java", &class("Main", main, ""))]);
    project.jvouch("-d out src").accepted();
    project
}

/// `Lib` alone is then compiled again: with the second text that is stale, and with the third it is accepted.
#[track_caller]
fn assert_recompiles(library: &str, [first, breaking, harmless]: [&str; 3], main: &str, error: &str) {
    let project = built_together(library, first, main);
    let before = project.tree("out");
    project.write("src/Lib.java", class("Lib", library, breaking));
    project.jvouch("-cp out -d out src/Lib.java").rejected(&format!("error: [stale] `Main` in out {error}"));
    assert!(before == project.tree("out"));
    project.write("src/Lib.java", class("Lib", library, harmless));
    project.jvouch("-cp out -d out src/Lib.java").accepted();
}

const CALLER: &str = "static void run() { Lib.f(1); }";
const DIVIDER: &str = "/*@ ensures true; @*/ static int run() { return 10 / Lib.f(); }";

#[test]
fn a_caller_relies_on_the_precondition_and_not_on_the_body() {
    let holes = [
        "x > 0; @*/ static int f(int x) { return 10 / x; }",
        "x > 1; @*/ static int f(int x) { return 10 / x; }",
        "x > 0; ensures \\result >= 0; @*/ static int f(int x) { return 20 / x; } /*@ requires y > 5; @*/ void g(int y) {}",
    ];
    assert_recompiles("/*@ requires HOLE", holes, CALLER, "was proved against another contract of `Lib.f`");
}

#[test]
fn a_caller_relies_on_there_being_no_contract() {
    let library = "/*: requires x:pos */ static void other(int x) {}\nHOLE static void f(int x) {}";
    assert_recompiles(
        library,
        ["", "/*: requires x:neg */", "/** Documented. */"],
        CALLER,
        "was compiled when `Lib.f` had no",
    );
}

#[test]
fn a_proof_relies_on_postconditions() {
    let holes = [
        "> 0; @*/ static int f() { return 1; }",
        ">= 0; @*/ static int f() { return 0; }",
        ">0;@*/ static int f() { return 2; }",
    ];
    assert_recompiles("/*@ ensures \\result HOLE", holes, DIVIDER, "was proved against another contract of `Lib.f`");
}

#[test]
fn a_proof_relies_on_the_constants_that_its_contract_names() {
    let main = "/*@ ensures \\result == Lib.MAX; @*/ static int most() { return Lib.MAX; }";
    let holes = ["5", "6", "2 + 3"];
    assert_recompiles(
        "static final int MAX = HOLE;",
        holes,
        main,
        "was proved against another declaration of `Lib.MAX`",
    );
}

#[test]
fn a_proof_relies_on_the_frames_of_all_that_it_reaches() {
    let main = "int n; /*@ ensures true; @*/ int f() { n = 1; Middle.pass(this); return 10 / n; }";
    let library = |body| class("Lib", "static void log(Main m) { HOLE }", body);
    let middle = "class Middle { static void pass(Main m) { Lib.log(m); } }";
    let project = Project::new(&[
        ("src/Main.java", &class("Main", main, "")),
        ("src/Middle.java", middle),
        ("src/Lib.java", &library("")),
    ]);
    project.jvouch("-d out src").accepted();
    project.write("src/Lib.java", library("/* Nothing. */"));
    project.jvouch("check -cp out src/Lib.java").accepted();
    project.write("src/Lib.java", library("m.n = 0;"));
    project.jvouch("check -cp out src/Lib.java").rejected("[stale] `Main` in out was proved when `Lib` wrote");
    project.jvouch("-cp out -d out src/Lib.java src/Middle.java").rejected("[stale] `Main`");
}

#[test]
fn what_stays_in_the_output_folder_counts_even_off_the_class_path() {
    let library = "/*@ requires x > HOLE; @*/ static void f(int x) {}";
    let project = built_together(library, "0", CALLER);
    project.write("src/Lib.java", class("Lib", library, "-1"));
    let said = project.jvouch("-d out src/Lib.java").rejected("src/Lib.java:2: error: [stale] `Main`").stderr;
    assert!(said.contains("compile `Main` again"), "{said}");
    project.jvouch("-d out src").accepted();
}

#[test]
fn a_class_from_before_the_first_contract_must_be_compiled_again() {
    let main = "int n;\nHOLE int f() { n = 1; Util.wipe(this); return 10 / n; }";
    let (util, apart) = ("class Util { static void wipe(Main m) { m.n = 0; } }", "class Apart { }");
    let project = Project::new(&[
        ("src/Main.java", &class("Main", main, "")),
        ("src/Util.java", util),
        ("src/Apart.java", apart),
    ]);
    project.jvouch("-d out src").accepted();
    project.write("src/Main.java", class("Main", main, "//@ ensures \\result == 10;\n"));
    project.jvouch("-cp out -d out src/Main.java").rejected("[stale] `Util` in out uses `Main`");
    project.write("src/Util.java", util.replace("m.n = 0;", ""));
    project.jvouch("-cp out -d out src/Main.java src/Util.java").accepted();
}

#[test]
fn a_library_relies_on_the_version_of_another_that_it_was_proved_against() {
    let library = "/*@ ensures \\result >= HOLE; @*/ public static int f() { return HOLE; }";
    let project = Project::new(&[("mid/Main.java", &class("Main", DIVIDER, "")), ("app/App.java", "class App { }")]);
    for (version, least) in [("first", "1"), ("second", "0")] {
        project.write("lib/Lib.java", class("Lib", library, least));
        project.jvouch(&format!("-d {version} lib")).accepted();
    }
    project.jvouch("-cp first -d middle mid").accepted();
    project.jar("middle", "middle.jar");
    project.jvouch("check -cp first:middle.jar app").accepted();
    let stale = project.jvouch("check -cp second:middle.jar app").rejected("`Main` in middle.jar was proved against");
    stale.rejected("takes `Lib` from second").rejected("rebuild middle.jar");

    project.write("app/jvouch.toml", "trust-stale = ['Main']");
    project.jvouch("check --assumptions -cp second:middle.jar app").ends(0, "[assumption] trust-stale tolerates");
}

#[test]
fn a_proof_relies_on_the_short_methods_of_a_class_that_jvouch_did_not_compile() {
    let library = "public static int f() { return HOLE; }";
    let main = "/*@ ensures true; @*/ static int run() { return Lib.f(); }";
    let project = Project::new(&[("mid/Main.java", &class("Main", main, "")), ("app/App.java", "class App { }")]);
    for (version, hole) in [("first", "1"), ("longer", "1; } void g() { f()"), ("changed", "0")] {
        project.write("lib/Lib.java", class("Lib", library, hole));
        project.tool("javac", &format!("-d {version} lib/Lib.java"));
    }
    project.jvouch("-cp first -d middle mid").accepted();
    project.jvouch("check -cp longer:middle app").accepted();
    project.jvouch("check -cp changed:middle app").rejected("was proved against other code of `Lib.f`");
}

#[test]
fn a_class_that_another_tool_changed_keeps_its_preconditions_and_loses_its_promises() {
    let library = "/*@ ensures \\result > 0; @*/ public static int f() { return HOLE; }\n\
        /*@ requires x > 0; @*/ public static void f(int x) {}";
    let project = Project::new(&[("src/Lib.java", &class("Lib", library, "1"))]);
    let check = |main: &str, flags: &str| {
        project.write("Main.java", class("Main", main, ""));
        project.jvouch(&format!("check {flags} -cp lib Main.java"))
    };
    project.jvouch("-d lib src").accepted();
    // Other debugging information is no other code.
    project.tool("javac", "-g -d lib src/Lib.java");
    check(DIVIDER, "").accepted();

    project.write("src/Lib.java", class("Lib", library, "0"));
    project.tool("javac", "-d lib src/Lib.java");
    check(DIVIDER, "").rejected("Main.java:1: error: [stale] `Main` relies on `Lib.f` in lib, which has other code");
    check(DIVIDER, "--assumptions --trust-stale Lib").ends(0, "trust-stale tolerates");
    check(&format!("/*@ ensures true; @*/ {CALLER}"), "").accepted();
    check(&CALLER.replace("f(1)", "f(0)"), "").rejected("[precondition]");
}

#[test]
fn a_class_with_a_resource_of_version_1_is_stale_only_if_a_contract_beside_it_changes() {
    let meter = include_str!("../samples/contracts-1/Meter.java");
    let project = Project::new(&[
        ("src/Meter.java", meter),
        ("src/Reader.java", include_str!("../samples/contracts-1/Reader.java")),
        ("out/META-INF/jvouch/Meter.json", include_str!("../samples/contracts-1/META-INF/jvouch/Meter.json")),
        ("out/META-INF/jvouch/Reader.json", include_str!("../samples/contracts-1/META-INF/jvouch/Reader.json")),
    ]);
    project.tool("javac", "-d out src/Meter.java src/Reader.java");
    project.jvouch("check --assumptions -cp out src/Meter.java").ends(0, "do not say what they relied on");
    project.write("src/Meter.java", meter.replace(":pos", ":neg"));
    project.jvouch("check -cp out src/Meter.java").rejected("[stale] `Reader` in out uses `Meter`");
}

#[test]
fn resources_of_version_2_are_still_read() {
    let meter = include_str!("../samples/contracts-1/Meter.java");
    let project = Project::new(&[
        ("src/Meter.java", meter),
        ("src/Reader.java", include_str!("../samples/contracts-1/Reader.java")),
        ("out/META-INF/jvouch/Meter.json", include_str!("../samples/contracts-2/Meter.json")),
        ("out/META-INF/jvouch/Reader.json", include_str!("../samples/contracts-2/Reader.json")),
        ("Client.java", "class Client { void f(Meter m) { m.add(0); } }"),
    ]);
    project.tool("javac", "-d out src/Meter.java src/Reader.java");
    project.jvouch("check -cp out Client.java").rejected("[precondition]").rejected("1 error");
    project.jvouch("check -cp out src/Meter.java").accepted();
    project.write("src/Meter.java", meter.replace(":pos", ":neg"));
    project.jvouch("check -cp out src/Meter.java").rejected("`Reader` in out was proved against another contract");
}

#[test]
fn the_proofs_in_a_resource_of_version_2_still_bind() {
    let project = Project::new(&[
        ("Gate.java", include_str!("../samples/contracts-2/Gate.java")),
        ("lib/META-INF/jvouch/Gate.json", include_str!("../samples/contracts-2/Gate.json")),
    ]);
    project.tool("javac", "-d lib Gate.java");
    let check = |field: &str| {
        project.write("Main.java", class("Main", "int calls; void f(Gate gate) { gate.pass(() -> HOLE = 0); }", field));
        project.jvouch("check -cp lib Main.java")
    };
    check("calls").accepted();
    check("gate.level").rejected("[stale] `Gate.pass` in lib was proved without a lambda in `Main.f`");
}

#[test]
fn a_caller_that_tests_a_result_relies_on_no_body() {
    let library = "/*: requires n:pos */ static void take(int n) {} static int f() { return HOLE; }";
    let project = built_together(library, "1", "static void run() { int n = Lib.f(); if (n > 0) Lib.take(n); }");
    project.write("src/Lib.java", class("Lib", library, "0"));
    project.jvouch("-cp out -d out src/Lib.java").accepted();
    let main = "private static void pass() { Lib.take(Lib.f()); } static void run() { pass(); }";
    assert_recompiles(library, ["1", "0", "(1)"], main, "was proved against other code of `Lib.f`");
}

#[test]
fn a_caller_relies_on_what_a_final_field_is_given() {
    let main = "/*: requires !tag:null */ static void take(Object tag) {} static void run(Lib lib) { take(lib.tag); }";
    let holes = ["new Object()", "null", "(new Object())"];
    assert_recompiles("final Object tag = HOLE;", holes, main, "was proved ");
}

#[test]
fn a_proof_relies_on_the_supertypes_and_the_permitted_subclasses_of_its_classes() {
    let main =
        "/*@ ensures !\\result; @*/ static boolean f(Object it) { return it instanceof Lib.A && it instanceof Lib.B; }";
    let error = "was proved against another declaration of `Lib.B`";
    assert_recompiles("static class A {} static class B HOLE", ["{}", "extends A {}", "{ int n; }"], main, error);
    let library = "sealed interface Shape {} record A() implements Shape {} HOLE";
    let main = "/*@ ensures \\result; @*/ static boolean f(Lib.Shape it) { return it instanceof Lib.A; }";
    let holes = ["", "record B() implements Shape {}", "record B() {}"];
    assert_recompiles(library, holes, main, "was proved against another declaration of `Lib.Shape`");
}

#[test]
fn a_proof_relies_on_the_members_that_a_class_lacks() {
    let hiding =
        "public static class Base { static int f() { return 1; } } public static class Sub extends Base { HOLE }";
    let divider = "/*@ ensures true; @*/ static int run() { return 10 / Lib.Sub.f(); }";
    assert_recompiles(hiding, ["", "static int f() { return 0; }", "/* as before */"], divider, "was proved");

    let starting = "static int n; public static class Late { static int k; HOLE }";
    let reader = "/*@ ensures true; @*/ static int run() { Lib.n = 1; int k = Lib.Late.k; return 10 / Lib.n; }";
    assert_recompiles(starting, ["", "static { n = 0; }", "/* as before */"], reader, "was proved");
}

#[test]
fn a_proof_relies_on_a_field_being_final() {
    let reader = "/*@ ensures true; @*/ static int run(Lib lib) { return 10 / lib.n; }";
    let texts = ["final", "", "/* still */ final"];
    assert_recompiles(
        "HOLE int n; Lib() { n = 1; }",
        texts,
        reader,
        "was proved against another declaration of `Lib.n`",
    );
}

#[test]
fn a_caller_relies_on_a_class_inheriting_no_further_contract() {
    let library = "interface Strict { /*@ requires x > 0; @*/ int f(int x); } \
        static class Own HOLE { public int f(int x) { return x; } }";
    let texts = ["", "implements Strict", "implements java.io.Serializable"];
    assert_recompiles(library, texts, "static void run() { new Lib.Own().f(0); }", "was proved");
}
