//! `--record-runs`, and inference from the records.

use crate::project::Project;

const TANK: &str = "class Tank {
    private int level;
    private String label = \"\";
    void fill(int percent) { level = percent; }
    int level() { return level; }
    void rename(String name) { label = name; }
}\n";

/// Two threads fill tanks from the first argument to the second.
const MAIN: &str = "public class Main {
    public static void main(String[] arguments) throws Exception {
        Runnable work = () -> {
            Tank tank = new Tank();
            for (int i = Integer.parseInt(arguments[0]); i <= Integer.parseInt(arguments[1]); i++) {
                tank.fill(i);
                tank.rename(\"secret\" + i);
            }
        };
        Thread other = new Thread(work);
        other.start();
        work.run();
        other.join();
    }
}\n";

fn recorded(tank: &str) -> Project {
    let project = Project::new(&[("src/Tank.java", tank), ("Main.java", MAIN)]);
    project.jvouch("--record-runs runs -d out src/Tank.java Main.java").accepted();
    project.tool("java", "-cp out Main 0 49");
    project.tool("java", "-cp out Main 50 100");
    project
}

#[test]
fn runs_give_a_precondition_that_binds_clients() {
    let project = recorded(TANK);
    let record = project.read("runs/Tank.runs");
    assert!(!record.contains("secret") && record.len() < 1000, "{record}");
    assert_eq!(project.jvouch("infer --write --runs runs src").accepted().stderr, "");
    let written = project.read("src/Tank.java");
    for clause in [
        "private invariant 0 <= level && level <= 100;",
        "requires 0 <= percent && percent <= 100;",
        "requires name != null;",
    ] {
        assert!(written.contains(clause), "{clause} is not in\n{written}");
    }
    assert_eq!(project.jvouch("infer --runs runs src").accepted().stdout, "");
    project.write("Client.java", "class Client { void use(Tank tank) { tank.fill(-1); } }");
    project.jvouch("check src Client.java").rejected("Client.java:1: error: [precondition]");

    project.write("src/Tank.java", written.replace("level = percent", "level = percent / 2"));
    project.jvouch("infer --runs runs src").rejected("runs/Tank.runs is outdated");
    project.write("src/Tank.java", written);
    for damaged in [&record[..record.len() / 2], &record.replace(" 100 ", " 900 "), ""] {
        project.write("runs/Tank.runs", damaged);
        project.jvouch("infer --runs runs src").rejected("runs/Tank.runs is damaged");
    }
    project.tool("java", "-cp out Main 0 100");
    project.jvouch("infer --runs runs src").accepted();
    project.jvouch("infer --runs out src").rejected("has no record of these sources");
}

#[test]
fn what_held_and_is_not_proved_is_a_likely_bug() {
    let project = recorded(
        &TANK.replace("    int level()", "    void topUp(int extra) { fill(level + extra); }\n    int level()"),
    );
    let warnings = project.jvouch("infer --write --runs runs src").accepted().stderr;
    let written = project.read("src/Tank.java");
    let line = 1 + written.lines().position(|line| line.contains("topUp")).unwrap();
    let expected =
        format!("Tank.java:{line}: warning: likely bug: `requires 0 <= percent && percent <= 100` held in all 202");
    assert!(
        warnings.contains(&expected) && warnings.contains("extra = ") && warnings.contains("1 warning"),
        "{warnings}"
    );
    assert!(!written.contains("percent <= 100"), "{written}");
    project.jvouch("check src").accepted();
}

#[test]
fn recording_changes_nothing_that_a_program_does() {
    let project =
        Project::new(&[("Odd.java", include_str!("../samples/infer/Odd.java")), ("runs/Odd.runs/blocked", "")]);
    project.tool("javac", "-d plain Odd.java");
    assert_eq!(project.jvouch("--record-runs runs -Xlint:all -Werror -d out Odd.java").accepted().stderr, "");
    assert_eq!(project.tool("java", "-cp out Odd"), project.tool("java", "-cp plain Odd"));
    project.jvouch("--record-runs runs --runtime-checks -d out Odd.java").ends(2, "cannot be combined");
}
