//! Compiles, beside javac's own.

use crate::project::{BAD_CLIENT, GOOD_CLIENT, Project, Run, SHARE};

#[test]
fn without_specs_javacs_output_is_passed_on() {
    let project =
        Project::new(&[("A.java", "/** It requires nothing. */ class A { native void f(); Runnable r = () -> {}; }")]);
    project.tool("javac", "-g -d theirs -h theirs A.java");
    project.jvouch("--backend=javac -g -d ours -h ours A.java").accepted();
    assert!(project.tree("ours") == project.tree("theirs") && project.has("ours/A.h"));
}

#[test]
fn proved_code_gets_the_class_files_of_its_erased_twin() {
    let project = Project::new(&[SHARE, GOOD_CLIENT]);
    project.jvouch("--backend=javac -g -d ours src/lib/Share.java src/app/Main.java").accepted();
    project.jvouch("erase -d plain src").accepted();
    project.tool("javac", "-g -d theirs plain/lib/Share.java plain/app/Main.java");
    assert!(project.classes("ours") == project.tree("theirs"));
    assert_eq!(project.tool("java", "-cp ours app.Main"), "2\n");
}

#[test]
fn unproved_code_gets_no_class_files() {
    let project = Project::new(&[SHARE, BAD_CLIENT]);
    project.jvouch("-d out src").rejected("src/app/Main.java:3: error: [precondition]");
    assert!(!project.has("out"));
    project.jvouch("--verify=none -d out src").accepted();
    assert!(project.tree("out").keys().eq(["app/Main.class", "lib/Share.class"]));
}

#[test]
fn with_nothing_to_prove_inline_clauses_need_only_parse() {
    let till = "class Till {
        int coins;
        //: define stocked = coins:pos;
        //@ ghost int sales;
        define busy = sales:pos;
        void sell() requires + stocked ensures busy { sassert + stocked; }
    }";
    let project = Project::new(&[("Till.java", till)]);
    project.jvouch("check --verify=none Till.java").accepted();
    project.jvouch("--verify=none -d out Till.java").accepted();
    assert!(project.has("out/Till.class"));
    project.write("Till.java", till.replace("ensures busy", "ensures idle"));
    project.jvouch("--verify=none -d out Till.java").accepted();
    project.jvouch("--verify=none --runtime-checks -d out Till.java").rejected("Till.java:6: error: [spec]");
    project.write("Till.java", till.replace("ensures busy", "ensures coins:"));
    project.jvouch("check --verify=none Till.java").rejected("Till.java:6: error: [spec]");
    project.write("Till.java", till.replace("int coins", "Coin coins"));
    project.jvouch("check --verify=none Till.java").rejected("Till.java:2: error: cannot find symbol");
}

#[test]
fn with_no_output_folder_classes_lie_beside_their_sources() {
    let project = Project::new(&[SHARE, GOOD_CLIENT]);
    project.jvouch("src").accepted();
    assert_eq!(project.tool("java", "-cp src app.Main"), "2\n");
    project.write(BAD_CLIENT.0, BAD_CLIENT.1);
    project.jvouch("check -cp src src/app/Main.java").rejected("[precondition]");
}

#[test]
fn implicit_sources_are_erased_and_proved() {
    let unused = ("src/lib/Unused.java", "package lib; class Unused { int f() ensures return:pos { return 0; } }");
    let project = Project::new(&[SHARE, GOOD_CLIENT, unused]);
    project.jvouch("-d out -sourcepath src src/app/Main.java").accepted();
    assert!(project.classes("out").keys().eq(["app/Main.class", "lib/Share.class"]));
    project.write(SHARE.0, SHARE.1.replace("/ heads", "/ total"));
    project.jvouch("-d out2 -cp src src/app/Main.java").rejected("src/lib/Share.java:3: error: [division]");
    project.jvouch("check -cp src src/app/Main.java").rejected("src/lib/Share.java:3: error: [division]");
}

#[test]
fn a_local_class_leaves_its_namesake_on_the_source_path_unread() {
    let local = ("A.java", "class A { Object f() { class Part {} return new Part(); } }");
    Project::new(&[local, ("Part.java", "class Part { int wrong = true; }")]).jvouch("check A.java").accepted();
}

#[test]
fn a_module_compiles_whole_and_in_part() {
    let project = Project::new(&[SHARE, GOOD_CLIENT, ("src/module-info.java", "module demo { exports lib; }")]);
    project.jvouch("-d out -sourcepath src src").accepted();
    project.write(GOOD_CLIENT.0, GOOD_CLIENT.1.replace("6, 3", "6, 2"));
    project.jvouch("-d out src/app/Main.java").accepted();
    assert_eq!(project.tool("java", "-p out -m demo/app.Main"), "3\n");
    project.write(BAD_CLIENT.0, BAD_CLIENT.1);
    project.jvouch("-d out src/app/Main.java").rejected("[precondition]");
}

#[test]
fn modules_compile_together() {
    let project = Project::new(&[
        ("src/base/module-info.java", "module base { exports lib; }"),
        ("src/base/lib/Share.java", SHARE.1),
        ("src/top/module-info.java", "module top { requires base; }"),
        ("src/top/app/Main.java", GOOD_CLIENT.1),
    ]);
    project.jvouch("-d out --module-source-path src -m base,top").accepted();
    assert_eq!(project.tool("java", "-p out -m top/app.Main"), "2\n");
    assert!(project.has("out/base/META-INF/jvouch/lib.Share.json"));
}

#[test]
fn javacs_warnings_name_the_original_file() {
    let project =
        Project::new(&[("Raw.java", "class Raw {\n  void f(java.util.List list, int n) requires n:pos {}\n}")]);
    assert!(
        project.jvouch("-Xlint:all -d out Raw.java").accepted().stderr.starts_with("Raw.java:2: warning: [rawtypes]")
    );
    project.jvouch("-Xlint:all -Werror -d out2 Raw.java").rejected("-Werror");
    assert!(!project.has("out2"));
}

const PROCESSOR: &str = r#"
import java.util.Set;
import javax.annotation.processing.*;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;

@SupportedAnnotationTypes("*")
public class Generator extends AbstractProcessor {
    private boolean done;
    @Override public SourceVersion getSupportedSourceVersion() { return SourceVersion.latest(); }
    @Override public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        if (done) return false;
        done = true;
        try (var out = processingEnv.getFiler().createSourceFile("Made").openWriter()) {
            out.write("class Made {\n//: requires n:pos ensures return:pos\nstatic int same(int n) { return n; } }");
        } catch (java.io.IOException e) {
            throw new java.io.UncheckedIOException(e);
        }
        return false;
    }
}"#;

#[test]
fn specified_code_may_call_what_a_processor_generates() {
    let user = "class User { int f() ensures return:pos { return Made.same(1); } }";
    let service = ("tool/META-INF/services/javax.annotation.processing.Processor", "Generator");
    let project = Project::new(&[("tool/Generator.java", PROCESSOR), service, ("User.java", user)]);
    project.tool("javac", "-proc:none tool/Generator.java");
    project.jvouch("-processorpath tool -d out -s made User.java").accepted();
    assert!(project.has("made/Made.java") && project.has("out/Made.class"));
    project.write("User.java", user.replace("(1)", "(0)"));
    project.jvouch("-processorpath tool -d out2 -s made2 User.java").rejected("User.java:1: error: [precondition]");
    assert!(!project.has("out2") && !project.has("made2"));
}

#[test]
fn a_killed_build_leaves_no_class_file_and_the_next_is_right() {
    let project = Project::new(&[SHARE, BAD_CLIENT]);
    let mut build = project.command("-d out src").stderr(std::process::Stdio::null()).spawn().unwrap();
    while project.temporary_folder().read_dir().unwrap().count() == 0 && build.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    build.kill().unwrap();
    build.wait().unwrap();
    project.jvouch("-d out src").rejected("[precondition]");
    assert!(!project.has("out"));
}

#[test]
fn javac_starts_from_an_archive_and_survives_its_damage() {
    let project = Project::new(&[SHARE]);
    let compile = || {
        let mut command = project.command("--backend=javac -d out src");
        let run = Run::of(command.env_remove("JVOUCH_CACHE_DIR").env("XDG_CACHE_HOME", project.root.join("cache")));
        assert_eq!((run.status, run.stdout.as_str(), run.stderr.as_str()), (0, "", ""));
    };
    compile();
    let (name, archive) = project.tree("cache/jvouch/javac").pop_first().unwrap();
    compile();
    project.write(&format!("cache/jvouch/javac/{name}"), &archive[..archive.len() / 2]);
    compile();
}
