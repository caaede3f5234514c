//! Bad input earns a clear message and javac's status, and leaves earlier output alone.

use crate::project::{GOOD_CLIENT, Project, Run, SHARE};

#[test]
fn a_bad_command_line_is_status_2() {
    let project = Project::new(&[SHARE]);
    for (arguments, message) in [
        ("check Missing.java", "file not found: Missing.java"),
        ("-d out Missing.java", "file not found: Missing.java"),
        ("check -g", "no source files"),
        ("check -nonsense src", "invalid flag: -nonsense"),
        ("-d out -nonsense src", "invalid flag: -nonsense"),
        ("check src -d", "-d requires an argument"),
        ("check --verify=some src", "specified"),
        ("check --jobs=0 src", "--jobs"),
        ("check --release 3 src", "release version 3 not supported"),
        ("check --spec-path nowhere src", "nowhere"),
        ("check --baseline nowhere.json src", "nowhere.json"),
        ("-d src/lib/Share.java src", "not a directory"),
        ("watch src", "-d"),
    ] {
        project.jvouch(arguments).ends(2, message);
    }
    assert!(!project.has("out"));
}

#[test]
fn a_missing_jdk_solver_or_argument_file_is_status_3() {
    let needs_cvc5 =
        "class Twice { /*@ requires 1 < x < 2; ensures \\result < 4; @*/ float of(float x) { return x + x; } }";
    let project = Project::new(&[("src/Twice.java", needs_cvc5)]);
    Run::of(project.command("check src").env("JAVA_HOME", &project.root)).ends(3, "JAVA_HOME");
    Run::of(project.command("check src").env_remove("JAVA_HOME").env("PATH", &project.root)).ends(3, "no JDK found");
    Run::of(project.command("-d out src").env("JVOUCH_CVC5_DIR", &project.root)).ends(3, "solver");
    project.jvouch("@missing").ends(3, "cannot read missing");
    assert!(!project.has("out"));
}

#[test]
fn a_broken_source_leaves_earlier_output_untouched() {
    let project = Project::new(&[SHARE, GOOD_CLIENT]);
    project.jvouch("-d out src").accepted();
    let before = project.tree("out");
    for (part, broken, message) in [
        ("total / heads", "total /", "src/lib/Share.java:3: error"),
        ("total / heads", "\"text\"", "src/lib/Share.java:3: error: incompatible types"),
        ("heads:pos", "heads:", "[spec]"),
        ("heads:pos", "heads:tall", "[spec]"),
        ("heads:pos", "!heads:neg", "[division]"),
    ] {
        project.write(SHARE.0, SHARE.1.replace(part, broken));
        project.jvouch("-d out src").rejected(message);
        assert!(before == project.tree("out"), "{broken}");
    }
    assert_eq!(project.temporary_folder().read_dir().unwrap().count(), 0);
}

#[test]
fn a_file_that_is_misread_gets_one_error() {
    let project = Project::new(&[("Slip.java", "class Slip {\n//@ invariant true;\nStray\nstatic void f() {} }")]);
    project.write("Wide.java", "\u{feff}class Wide {}".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    for (file, message) in [("Slip.java", "expected a name"), ("Wide.java", "-encoding")] {
        let said = project.jvouch(&format!("check {file}")).rejected(message).stderr;
        assert!(said.ends_with("\n1 error\n"), "{said}");
    }
}

#[test]
fn a_damaged_jar_or_class_is_named() {
    let project = Project::new(&[GOOD_CLIENT, ("broken.jar", "PK"), ("classes/lib/Share.class", "\u{ca}fe")]);
    project.jvouch("check -cp broken.jar src").ends(2, "broken.jar");
    project.jvouch("check -p broken.jar src").rejected("broken.jar");
    project.jvouch("check --system nowhere src").ends(2, "illegal argument for --system");
    project.jvouch("check -cp classes src").rejected("Share.class");
}

#[test]
fn bytes_that_the_encoding_lacks_are_an_error() {
    let project = Project::new(&[("Marked.java", "\u{feff}class Marked {}")]);
    project.write("Latin.java", b"class Latin {\n int f(int n) requires n:pos { return '\xe9' / n; } }");
    project.jvouch("check Latin.java").rejected("Latin.java:2: error: unmappable");
    project.jvouch("check Marked.java").rejected("Marked.java:1: error: illegal character U+FEFF: save the file");
    project.write("marked", "\u{feff}Latin.java");
    project.jvouch("check @marked").ends(2, "byte order mark");
    project.jvouch("check -encoding Klingon Latin.java").rejected("unsupported encoding: Klingon: the JDK has");
    project.jvouch("check -encoding x-IBM930 Latin.java").rejected("convert the sources to UTF-8");
    project.write("specs/Latin.jml", b"class Latin {\n //@ ensures \\result != '\xe9';\n int f(int n); }");
    project.jvouch("check -encoding Latin1 --spec-path specs Latin.java").rejected("Latin.jml:2: error: unmappable");
    project.write("specs/Latin.jml", b"// \xa9 2026\nclass Latin {}");
    project.jvouch("check -encoding Latin1 --spec-path specs Latin.java").accepted();
    project.jvouch("-encoding ISO-8859-1 -d out Latin.java").accepted();
    assert!(project.tool("javap", "-c out/Latin.class").contains("233"));
}

#[test]
fn noise_is_rejected_without_a_crash() {
    let project = Project::new(&[]);
    let mut random = fastrand::Rng::with_seed(3);
    project.write("Noise.java", (0..5000).map(|_| random.u8(..)).collect::<Vec<_>>());
    project.write("Deep.java", format!("class Deep {{ int n = {}1; }}", "(".repeat(100_000)));
    project.jvouch("check Noise.java").rejected("Noise.java:1: error");
    project.jvouch("check Deep.java").rejected("Deep.java:1: error");
}
