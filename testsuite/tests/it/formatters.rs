//! Specs that a formatter has been through are the same specs. `cargo xtask formatters` tries all cases.

use crate::project::{Project, executable};

#[test]
fn real_formatters_change_no_spec_and_no_verdict() {
    let files = ["examples/wrong/Playlist.java", "cases/formatted/long_lines.java"];
    let (files, project) = (files.map(|it| xtask::root().join("testsuite").join(it)), Project::new(&[]));
    let formatted = xtask::formatters::format(&files, &project.temporary_folder()).unwrap();
    assert_eq!(formatted.iter().map(|file| file.copies.len()).collect::<Vec<_>>(), [3, 3]);
    for file in formatted {
        let differences = [file.other_specs().unwrap(), file.other_verdicts(&executable()).unwrap()].concat();
        assert!(differences.is_empty(), "{}", differences.join("\n"));
    }
}

const FORMATTED: &str = "package lib;
public class Share {
    // @ requires heads > 0 && !name.equals(\"no
    // one\");
    /*
     * @ ensures total >= 0 ==>
     * \\result <= total;
     *
     * @
     */
    public static int of(String name, int total, int heads) { return total / heads; }
}
";

#[test]
fn formatted_specs_are_shipped_and_run() {
    let client = "public class Main { public static void main(String[] a) { lib.Share.of(\"x\", 6, 0); } }";
    let catcher = "public class Catch { public static void main(String[] a) {
        try { lib.Share.of(\"no one\", 6, 1); } catch (AssertionError e) { System.out.println(e.getMessage()); } } }";
    let project = Project::new(&[("src/lib/Share.java", FORMATTED), ("Main.java", client), ("Catch.java", catcher)]);
    project.jvouch("-d out src/lib/Share.java").accepted();
    project.jvouch("check -cp out Main.java").rejected("[precondition]");
    project.jvouch("--verify=none --runtime-checks -d checked src/lib/Share.java Catch.java").accepted();
    assert!(project.tool("java", "-cp checked Catch").contains("!name.equals(\"no one\")"));
}
