//! What build tools and people expect of the command line.

use crate::project::{BAD_CLIENT, GOOD_CLIENT, PAUSED_JVM, Project, Run, SHARE};

#[test]
fn the_version_is_the_one_that_javac_tells() {
    let project = Project::new(&[]);
    assert_eq!(project.jvouch("-version").accepted().stdout, project.tool("javac", "-version"));
    assert!(project.jvouch("--version").accepted().stdout.contains("\njvouch "));
}

#[test]
fn help_explanations_and_completions_are_printed() {
    let project = Project::new(&[]);
    for (arguments, expected) in [
        ("--help", "--spec-path"),
        ("help", "Commands"),
        ("-help", "Exit status"),
        ("watch --help", "--verify"),
        ("explain", "loop-invariant"),
        ("explain division", "divisor"),
        ("completions bash", "--write-baseline"),
    ] {
        assert!(project.jvouch(arguments).accepted().stdout.contains(expected), "{arguments}");
    }
    project.jvouch("explain nonsense").ends(2, "precondition");
}

#[test]
fn flags_may_stand_in_argument_files_and_the_variable() {
    let project = Project::new(&[SHARE, BAD_CLIENT, ("arguments", "# ours too\n\"--exclude\"\n'app'\n-cp .: src")]);
    project.jvouch("check src").rejected("[precondition]");
    project.jvouch("check @arguments").accepted();
    Run::of(project.command("check src").env("JDK_JAVAC_OPTIONS", "-g --verify=none")).accepted();
}

#[test]
fn check_writes_nothing() {
    let project = Project::new(&[SHARE, GOOD_CLIENT]);
    let before = project.tree("");
    project.jvouch("check -d out -h headers --release 11 -Xlint:all -J-Xmx1g src").accepted();
    assert!(before == project.tree("") && !project.has("out"));
}

#[test]
fn erasure_keeps_lines_and_columns() {
    let project = Project::new(&[SHARE, GOOD_CLIENT]);
    let expected = SHARE.1.replace("requires heads:pos", &" ".repeat(18));
    assert_eq!(project.jvouch("erase src/lib/Share.java").accepted().stdout, expected);
    project.jvouch("erase -d plain src").accepted();
    assert_eq!(
        (project.read("plain/lib/Share.java"), project.read("plain/app/Main.java")),
        (expected, GOOD_CLIENT.1.into())
    );
    project.jvouch("erase -d src src").ends(2, "would overwrite");
    assert_eq!(project.read(SHARE.0), SHARE.1);
}

#[test]
fn tools_get_our_diagnostics_and_javacs() {
    let project = Project::new(&[SHARE, BAD_CLIENT, ("Typo.java", "class Typo {\n  int n = \"text\";\n}\n")]);
    let document =
        |arguments| serde_json::from_str::<serde_json::Value>(&project.jvouch(arguments).rejected("").stdout);
    let sarif = document("check --format=sarif src").unwrap();
    assert_eq!(sarif["runs"][0]["results"][0]["ruleId"], "precondition");
    let location = &document("--format json -d out Typo.java").unwrap()["diagnostics"][0]["location"];
    assert_eq!(
        (&location["path"], &location["line"], &location["column"]),
        (&"Typo.java".into(), &2.into(), &11.into())
    );
}

#[test]
fn tools_get_javacs_errors_whatever_language_it_speaks() {
    let project = Project::new(&[("Typo.java", "class Typo { int n = \"text\"; }")]);
    let json = project.jvouch("--format=json -J-Duser.language=ja -d out Typo.java").rejected("").stdout;
    let error = &serde_json::from_str::<serde_json::Value>(&json).unwrap()["diagnostics"][0];
    assert_eq!((&error["severity"], &error["location"]["line"]), (&"error".into(), &1.into()));
}

#[test]
fn sarif_says_how_columns_count_and_links_only_files() {
    let first = "class S { String first(java.util.List<String> all) requires !all:null { return all.get(0); } }";
    let sarif = Project::new(&[("S.java", first)]).jvouch("check --format=sarif S.java").rejected("").stdout;
    let run = &serde_json::from_str::<serde_json::Value>(&sarif).unwrap()["runs"][0];
    assert_eq!(run["columnKind"], "utf16CodeUnits");
    let uris: Vec<_> = sarif.lines().map(str::trim).filter(|line| line.starts_with("\"uri\"")).collect();
    assert!(!uris.is_empty() && uris.iter().all(|line| line.ends_with("\"S.java\"")), "{uris:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_report_that_cannot_be_written_is_a_failure() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let project = Project::new(&[SHARE]);
    Run::of(project.command("check --format=json src").stdout(full)).ends(3, "cannot write to standard output");
}

#[test]
fn proofs_can_be_dumped_and_timed() {
    let project = Project::new(&[SHARE, GOOD_CLIENT]);
    project.jvouch("check --timings src").ends(0, "reused: 0");
    project.jvouch("check --timings src").ends(0, "solver queries: 0");
    project.jvouch("check --timings --no-cache src").ends(0, "reused: 0");
    let dumped = project.jvouch("check --dump=ir --dump-method Share.of src").accepted().stdout;
    assert!(dumped.contains("heads") && !dumped.contains("main"), "{dumped}");
    assert!(project.jvouch("check --dump=smt src").accepted().stdout.contains("(check-sat"));
}

#[test]
fn the_number_of_jobs_changes_no_output() {
    let project =
        Project::new(&[SHARE, BAD_CLIENT, ("src/B.java", "class B { int f(int n) { return lib.Share.of(1, n); } }")]);
    let output = |jobs| project.jvouch(&format!("check --no-cache --jobs={jobs} src")).rejected("2 errors").stderr;
    assert_eq!(output(1), output(4));
}

#[test]
fn the_manual_names_every_command_and_option() {
    let pages = ["command-line", "inference", "runtime-checks"];
    let manual = pages.map(|page| xtask::read(&xtask::root().join(format!("docs/{page}.md"))).unwrap()).concat();
    let help = |command: &str| Project::new(&[]).jvouch(&format!("{command} --help")).accepted().stdout;
    let overview = help("");
    let listed = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"check"), "{overview}");
    for command in commands {
        assert!(manual.contains(&format!("`jvouch {command}")), "{command}");
        let text = help(command);
        for option in text.lines().filter_map(|line| line.split_whitespace().next()).filter(|it| it.starts_with("--")) {
            assert!(manual.contains(option), "{command} {option}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_run_shows_its_phase_on_a_terminal() {
    use std::io::Read;
    use std::process::{Command, Stdio};

    let project = Project::new(&[SHARE, GOOD_CLIENT]);
    let line = format!("\"$JVOUCH\" --no-cache -d out {PAUSED_JVM} src");
    let mut terminal = Command::new("script");
    terminal.args(["-qec", &line, "/dev/null"]).current_dir(&project.root).env("TERM", "xterm");
    terminal.env("JVOUCH", crate::project::executable()).env("JVOUCH_CACHE_DIR", project.temporary_folder());
    let mut child = terminal.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut screen, mut shown) = (child.stdout.take().unwrap(), Vec::new());
    while !(String::from_utf8_lossy(&shown).contains("waiting for javac") && project.has("paused")) {
        let mut more = [0; 256];
        let count = screen.read(&mut more).unwrap();
        assert!(count > 0, "{}", String::from_utf8_lossy(&shown));
        shown.extend(&more[..count]);
    }
    // jvouch may start a second JVM, to make its archive of classes.
    while child.try_wait().unwrap().is_none() {
        _ = std::fs::remove_file(project.root.join("paused"));
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    assert!(project.has("out/app/Main.class"));
}
