//! Compiles by jvouch's own code generator, and those that it leaves to javac.

use crate::project::{BAD_CLIENT, GOOD_CLIENT, Project, SHARE};
use crate::watch::Watcher;

#[test]
fn only_proved_code_is_published() {
    let project = Project::new(&[SHARE, BAD_CLIENT]);
    project.jvouch("-d out src").rejected("[precondition]");
    assert!(!project.has("out"));
    project.write(GOOD_CLIENT.0, GOOD_CLIENT.1);
    project.jvouch("-d out --timings -sourcepath src src/app/Main.java").ends(0, "backend: native");
    assert_eq!(project.tool("java", "-cp out app.Main"), "2\n");
    project.jvouch("check -cp out src/app/Main.java").accepted();
    project.write(BAD_CLIENT.0, BAD_CLIENT.1);
    project.jvouch("check -cp out src/app/Main.java").rejected("[precondition]");
}

#[test]
fn javac_takes_over_what_the_generator_cannot_do() {
    let project = Project::new(&[("A.java", "class A { native void f(); }"), ("B.java", "class B { int i = \"\"; }")]);
    project.jvouch("--timings -d out A.java").ends(0, "backend: native");
    project.jvouch("--timings -d out -Xlint A.java").ends(0, "javac (only javac implements -Xlint)");
    project.jvouch("-d out -h out A.java").accepted();
    assert!(project.has("out/A.h"));
    project.jvouch("--backend=native -d out -Xlint A.java").ends(2, "only javac implements -Xlint");
    project.jvouch("-d partial A.java B.java").rejected("String cannot be converted to int");
    project.jvouch("--backend=native -d none A.java B.java").rejected("B.java:1: error: ");
    assert!(!project.has("none"));
}

#[test]
fn limits_are_errors_and_warnings_are_not() {
    let large = format!("class A {{\nvoid f(long i) {{ {} }} }}", "i = i * 1000 + 1000;".repeat(7000));
    let old = "class B { Object o = new java.util.Date(1, 2, 3); /** @deprecated */ void f() {} }";
    let project = Project::new(&[("A.java", &large), ("B.java", old)]);
    project.jvouch("--backend=native -d out A.java").rejected("A.java:2: error: code too large");
    let run = project.jvouch("--backend=native -d out B.java");
    run.ends(0, "B.java:1: warning: [dep-ann]").ends(0, "Note: B.java uses or overrides a deprecated API.");
}

#[test]
fn watch_mode_compiles_each_edit() {
    let project = Project::new(&[SHARE, GOOD_CLIENT]);
    let watcher = Watcher::start(&project, "-d out --backend=native src");
    assert!(watcher.round().contains("wrote 2 files"));
    project.write(GOOD_CLIENT.0, GOOD_CLIENT.1.replace("6, 3", "6, 2"));
    assert!(watcher.round().contains("wrote 1 file"));
    assert_eq!(project.tool("java", "-cp out app.Main"), "3\n");
}

#[test]
fn the_flag_overrides_the_file() {
    let project = Project::new(&[SHARE, ("jvouch.toml", "backend = 'javac'")]);
    project.jvouch("--timings -d out src").ends(0, "backend: javac\n");
    project.jvouch("--timings -d out --backend=auto src").ends(0, "backend: native\n");
}

#[test]
fn what_javac_refuses_of_a_command_line_is_still_refused() {
    let project = Project::new(&[
        ("A.java", "class A { B b; }"),
        ("B.java", "class B { Missing m; }"),
        ("C.java", "class C {}"),
        ("m/module-info.java", "module m {}"),
    ]);
    project.jvouch("-d out -implicit:none A.java").rejected("B.java:1: error: ");
    project.jvouch("-d out --add-modules missing C.java").rejected("missing");
    project.jvouch("-d out --add-exports java.base C.java").ends(2, "--add-exports");
    project.jvouch("-d out -sourcepath elsewhere m/module-info.java").rejected("source path");
    let opened = "--add-modules java.sql --add-exports java.base/jdk.internal.misc=ALL-UNNAMED";
    project.jvouch(&format!("--backend=native -d out {opened} C.java")).accepted();
    project.jvouch("--backend=native -d out -sourcepath m --add-reads m=ALL-UNNAMED m/module-info.java").accepted();
}

#[test]
fn rewritten_code_is_left_to_javac() {
    let project = Project::new(&[SHARE]);
    project.jvouch("--timings -d out --runtime-checks src").ends(0, "javac (only javac compiles run-time checks)");
    project.jvouch("--backend=native -d out --record-runs runs src").ends(2, "records its runs");
}

#[test]
fn inline_clauses_leave_no_trace_in_class_files() {
    let till = "class Till {
        int coins;
        define stocked = coins:pos;
        //@ ghost int sales;
        void sell() requires + stocked { sassert + stocked;
            //@ set sales = 1;
        }
    }";
    let project = Project::new(&[("src/Till.java", till)]);
    project.jvouch("--backend=native -g -d ours src").accepted();
    project.jvouch("erase -d plain src").accepted();
    project.jvouch("--backend=native --verify=none -g -d theirs plain").accepted();
    assert!(project.classes("ours") == project.tree("theirs"));
}

#[test]
fn results_of_conditionals_are_rounded_as_by_javac() {
    let project = Project::new(&[("Rounding.java", include_str!("../samples/Rounding.java"))]);
    project.jvouch("--backend=native -d ours Rounding.java").accepted();
    project.tool("javac", "-d theirs Rounding.java");
    assert_eq!(project.tool("java", "-cp ours Rounding"), project.tool("java", "-cp theirs Rounding"));
}
