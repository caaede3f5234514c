//! jvouch proves exactly the sources and classes that javac uses.

use xtask::jdk::Jdk;
use xtask::layouts::{Comparison, Outcome};

use crate::project::{BAD_CLIENT, GOOD_CLIENT, Project, SHARE, executable};

/// The command accepts the client that keeps the contract of `Share`, and rejects the one that breaks it.
#[track_caller]
fn assert_contract_binds(project: &Project, command: &str) {
    project.write(BAD_CLIENT.0, BAD_CLIENT.1);
    project.jvouch(&format!("{command} {}", BAD_CLIENT.0)).rejected("[precondition]");
    project.write(GOOD_CLIENT.0, GOOD_CLIENT.1);
    project.jvouch(&format!("{command} {}", GOOD_CLIENT.0)).accepted();
}

fn write_jar_with_manifest(project: &Project, manifest: &str) {
    project.write("pointer/META-INF/MANIFEST.MF", manifest);
    project.jar("pointer", "pointer.jar");
}

#[test]
fn generated_layouts_agree_with_javac() {
    let project = Project::new(&[]);
    let mut comparison = Comparison::start(Jdk::discover().unwrap(), &executable(), &project.root).unwrap();
    let outcomes: Vec<_> = (0..40).map(|seed| comparison.run(seed, false).unwrap()).collect();
    for outcome in &outcomes {
        if let Outcome::Disagreement(story) = outcome {
            panic!("{story}");
        }
    }
    assert!(outcomes.iter().filter(|&outcome| *outcome == Outcome::SameCopy).count() >= 15, "{outcomes:?}");
}

#[test]
fn a_source_that_javac_reads_but_does_not_compile_binds_its_callers() {
    let project = Project::new(&[SHARE]);
    assert_contract_binds(&project, "-d out -implicit:none -sourcepath src");
    assert!(project.classes("out").keys().eq(["app/Main.class"]));

    // javac does not look into its bodies, so an error of plain Java there does not count.
    project.write(SHARE.0, SHARE.1.replace("{\n", "{\n static void unused() { int n = true; }\n"));
    assert_contract_binds(&project, "check -implicit:none -sourcepath src");
}

#[test]
fn sources_are_found_in_jars_and_through_manifests() {
    let project = Project::new(&[("library/lib/Share.java", SHARE.1)]);
    project.jar("library", "sources.jar");
    assert_contract_binds(&project, "-d out -sourcepath sources.jar");
    write_jar_with_manifest(&project, "Class-Path: library/\n");
    assert_contract_binds(&project, "-d other -cp pointer.jar");
    assert!(project.has("out/lib/Share.class") && project.classes("out") == project.classes("other"));
}

#[test]
fn contracts_are_found_where_their_classes_are() {
    let project = Project::new(&[SHARE, ("module/module-info.java", "module m { exports lib; }")]);
    project.jvouch("-d lib src/lib").accepted();
    project.jar("lib", "share.jar");

    // The lines of a manifest may end in a carriage return alone.
    write_jar_with_manifest(&project, "Manifest-Version: 1.0\rClass-Path: share.jar\r\r");
    assert_contract_binds(&project, "check -cp pointer.jar");

    // A module that nothing requires hides no class on the class path.
    project.jvouch("--verify=none -d plain module src/lib").accepted();
    assert_contract_binds(&project, "check -cp lib -p plain");

    project.jvouch("-d proved module src/lib").accepted();
    std::fs::create_dir(project.root.join("mods")).unwrap();
    project.tool("jmod", "create --class-path proved mods/m.jmod");
    assert_contract_binds(&project, "check -p mods --add-modules m");
}

#[test]
fn a_newer_class_in_a_jar_beats_an_older_source() {
    let project = Project::new(&[SHARE]);
    project.jvouch("-d lib src/lib").accepted();
    project.tool("jar", "cf share.jar -C lib .");
    project.write(SHARE.0, SHARE.1.replace("requires heads:pos", ""));
    let source = std::fs::File::options().write(true).open(project.root.join(SHARE.0)).unwrap();
    source.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 29)).unwrap();
    assert_contract_binds(&project, "check -cp share.jar -sourcepath src");
    project.write(BAD_CLIENT.0, BAD_CLIENT.1);
    project.jvouch("check -cp share.jar -sourcepath src -Xprefer:source src/app").accepted();
}

#[test]
fn the_target_picks_the_entries_of_a_multi_release_jar() {
    let client = "class M { int n() ensures return:pos { return K.N; } }";
    let project = Project::new(&[("M.java", client), ("k/META-INF/MANIFEST.MF", "Multi-Release: true\n")]);
    for (folder, value) in [("k", 1), ("k/META-INF/versions/17", -1)] {
        project.write("src/K.java", format!("public class K {{ public static final int N = {value}; }}"));
        project.tool("javac", &format!("--release 11 -d {folder} src/K.java"));
    }
    project.jar("k", "k.jar");
    project.jvouch("check -source 11 -target 11 -cp k.jar M.java").accepted();
    project.jvouch("check -source 11 -cp k.jar M.java").rejected("[postcondition]");
}

#[test]
fn braces_expand_in_the_module_source_path() {
    let project = Project::new(&[
        ("s/m/java/module-info.java", "module m { }"),
        ("s/m/java/app/Main.java", GOOD_CLIENT.1),
        ("s/m/made/lib/Share.java", SHARE.1),
    ]);
    project.jvouch("-d out --module-source-path s/*/{java,made} -m m").accepted();
    assert_eq!(project.tool("java", "-p out -m m/app.Main"), "2\n");
}
