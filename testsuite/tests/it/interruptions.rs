//! Killed processes and a full disk give no wrong proof, no half-written file and no orphan.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::project::{Project, Run};

/// `JVOUCH_KILLS` sets it.
fn rounds() -> u32 {
    std::env::var("JVOUCH_KILLS").map_or(4, |it| it.parse().unwrap())
}

/// A class whose methods each need the solver. With more than 30, the last is wrong.
fn squares(count: usize) -> String {
    let method = |it| {
        format!(
            "//@ ensures \\result >= {it};\nstatic int f{it}(int x) {{ return Math.max(x * x, {it} - {it} / 30); }}\n"
        )
    };
    format!("class A {{\n{}}}\n", (0..count).map(method).collect::<String>())
}

fn children(process: u32) -> Vec<String> {
    let threads = std::fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let lists = threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("children")).ok());
    lists.flat_map(|list| list.split_whitespace().map(str::to_owned).collect::<Vec<_>>()).collect()
}

fn is_running(process: &str) -> bool {
    std::fs::read_to_string(format!("/proc/{process}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}

/// The rounds share a cache, which no kill may leave with a wrong verdict.
#[test]
fn killing_solvers_and_javac_proves_nothing() {
    let project = Project::new(&[("A.java", &squares(31))]);
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..rounds() {
        let mut build = project.command("--backend=javac -d out A.java").stderr(Stdio::null()).spawn().unwrap();
        let status = loop {
            std::thread::sleep(Duration::from_millis(random.u64(1..200)));
            if let Some(status) = build.try_wait().unwrap() {
                break status;
            }
            if let Some(victim) = random.choice(children(build.id())) {
                Command::new("sh").args(["-c", "kill -9 $0", &victim]).output().unwrap();
            }
        };
        assert!(matches!(status.code(), Some(1 | 3)) && project.tree("out").is_empty(), "{status}");
    }
    let said = project.jvouch("-d out A.java").rejected("A.java:63: error: [postcondition]").stderr;
    assert!(said.ends_with("1 error\n"), "{said}");
}

/// Kills the command at random moments. Each file below `folder` must then be as before, or as a whole run leaves it.
fn assert_kills_leave_files_whole(files: &[(&str, &str)], command: &str, folder: &str) {
    let (whole, start) = (Project::new(files), Instant::now());
    let before = whole.tree(folder);
    whole.jvouch(command).accepted();
    let (duration, after) = (start.elapsed(), whole.tree(folder));
    assert!(before != after);
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..rounds() {
        let project = Project::new(files);
        let mut run = project.command(command).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(duration.mul_f64(random.f64()));
        let helpers = children(run.id());
        run.kill().and_then(|()| run.wait()).unwrap();
        let patience = Instant::now() + Duration::from_secs(120);
        while helpers.iter().any(|it| is_running(it)) {
            assert!(Instant::now() < patience, "one of {helpers:?} is an orphan");
            std::thread::sleep(Duration::from_millis(50));
        }
        for (name, bytes) in project.tree(folder).iter().filter(|(name, _)| !name.contains(".jvouch")) {
            assert!(before.get(name) == Some(bytes) || after.get(name) == Some(bytes), "{name} is half written");
        }
        project.jvouch(command).accepted();
        assert!(after.iter().all(|(name, bytes)| project.tree(folder)[name] == *bytes));
    }
}

#[test]
fn a_killed_build_leaves_whole_classes() {
    assert_kills_leave_files_whole(&[("A.java", &squares(30))], "-d out A.java", "out");
}

#[test]
fn a_killed_inference_leaves_whole_sources() {
    assert_kills_leave_files_whole(
        &[("src/Basics.java", include_str!("../samples/infer/Basics.java"))],
        "infer --write src",
        "src",
    );
}

/// Runs jvouch where a write fails once a file has this many blocks of 512 bytes, as one does on a full disk.
fn with_room(project: &Project, blocks: u32, arguments: &str) -> Run {
    let (jvouch, mut shell) = (project.command(arguments), Command::new("sh"));
    shell.args(["-c", "trap '' XFSZ; ulimit -f $0; exec \"$@\"", &blocks.to_string()]);
    shell.arg(jvouch.get_program()).args(jvouch.get_args()).current_dir(&project.root);
    Run::of(shell.envs(jvouch.get_envs().filter_map(|(name, value)| Some((name, value?)))))
}

#[test]
fn a_full_disk_proves_nothing_and_spoils_nothing() {
    let basics = include_str!("../samples/infer/Basics.java");
    let project = Project::new(&[("A.java", &squares(1)), ("src/Basics.java", basics)]);
    project.jvouch("-d out A.java").accepted();
    let (classes, sources) = (project.tree("out"), project.tree("src"));
    for blocks in [0, 1, 4] {
        project.write("A.java", squares(31));
        with_room(&project, blocks, "check A.java").rejected("A.java:63: error: [postcondition]");
        project.write("A.java", squares(30));
        let build = with_room(&project, blocks, "-d out A.java");
        assert!(matches!(build.status, 1 | 3) && project.tree("out") == classes, "{build:?}");
        with_room(&project, blocks, "infer --write src").ends(3, "cannot write");
        assert!(project.tree("src") == sources);
    }
    project.jvouch("-d out A.java").accepted();
}
