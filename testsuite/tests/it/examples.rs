//! The programs under `examples/` and in the manual. A line that ends in `// error: CODE` must draw that error, and no
//! other line may draw any.

use camino::{Utf8Path, Utf8PathBuf};

use crate::project::Project;

fn root() -> &'static Utf8Path {
    Utf8Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn files_in(folder: &Utf8Path, extension: &str) -> Vec<Utf8PathBuf> {
    let files = folder.read_dir_utf8().unwrap().map(|entry| entry.unwrap().into_path());
    files.filter(|path| path.extension() == Some(extension)).collect()
}

/// Returns how many errors were marked.
fn check_marks(name: &str, text: &str) -> usize {
    let marks = text.lines().zip(1..).filter_map(|(line, number)| Some((number, line.split_once("// error: ")?.1)));
    let wanted: Vec<String> = marks.map(|(line, code)| format!("{name}:{line}: error: [{code}]")).collect();
    let (project, mut flags) = (Project::new(&[(name, text)]), "");
    if text.contains("import org.jspecify.") {
        let jar = xtask::maven::jar("org.jspecify:jspecify:1.0.0").unwrap();
        project.write("jspecify.jar", std::fs::read(jar).unwrap());
        flags = "--verify=null -cp jspecify.jar ";
    }
    let run = project.jvouch(&format!("check {flags}{name}"));
    let errors = run.stderr.lines().filter(|line| line.contains(": error: "));
    let mut found: Vec<&str> = errors.map(|line| line.split_inclusive(']').next().unwrap()).collect();
    found.dedup();
    assert_eq!(found, wanted, "{}", run.stderr);
    assert_eq!(run.status, i32::from(!wanted.is_empty()), "{}", run.stderr);
    wanted.len()
}

#[test]
fn each_example_is_proved_and_its_wrong_twin_is_rejected() {
    for path in files_in(&root().join("examples"), "java") {
        let name = path.file_name().unwrap();
        assert_eq!(check_marks(name, &std::fs::read_to_string(&path).unwrap()), 0);
        let twin = std::fs::read_to_string(root().join("examples/wrong").join(name)).unwrap();
        assert!(check_marks(name, &twin) > 0, "the twin of {name} marks no error");
    }
}

#[test]
fn each_lock_of_the_concurrent_examples_is_needed() {
    let mut removed = 0;
    for name in ["BoundedBuffer.java", "BoundedCache.java", "ConnectionPool.java"] {
        let text = std::fs::read_to_string(root().join("examples").join(name)).unwrap();
        let lines: Vec<&str> = text.lines().collect();
        for taken in
            (0..lines.len()).filter(|it| lines[*it].contains("synchronized ") || lines[*it].ends_with(".lock();"))
        {
            let mut edited = lines.clone();
            let without_modifier = lines[taken].replace("synchronized ", "");
            edited[taken] = &without_modifier;
            if lines[taken].ends_with(".lock();") {
                let released = taken + lines[taken..].iter().position(|it| it.ends_with(".unlock();")).unwrap();
                (edited[taken], edited[released]) = ("", "");
            }
            Project::new(&[(name, &edited.join("\n"))]).jvouch(&format!("check {name}")).rejected("[race]");
            removed += 1;
        }
    }
    assert_eq!(removed, 8);
}

#[test]
fn the_first_example_compiles_and_runs() {
    let project = Project::new(&[("Files.java", include_str!("../../examples/Files.java"))]);
    project.jvouch("-d out Files.java").accepted();
    assert_eq!(project.tool("java", "-cp out Files").trim(), "memory holds 42");
}

#[test]
fn the_textbook_abs_is_proved_over_unbounded_integers() {
    let project = Project::new(&[("Abs.java", include_str!("../../examples/wrong/Abs.java"))]);
    project.jvouch("check Abs.java").rejected("x = -2147483648");
    project.jvouch("check --arith=math Abs.java").accepted();
}

#[test]
fn a_client_of_a_model_has_the_same_proof_whatever_represents_it() {
    let cells = include_str!("../../cases/heap/Hiding.java");
    let (start, end) = (cells.find("final class Cells").unwrap(), cells.find("class Clients").unwrap());
    let counter = "final class Cells implements Tally {
        private long spent; //@ in total;
        //@ represents total = (int) -spent;
        //@ represents doubled = (int) (-2 * spent);
        public void add() { spent--; }
        public void disturb() { spent = 0; }
    }";
    let proof = |text: &str| {
        Project::new(&[("Tally.java", text)]).jvouch("check --dump=ir --dump-method Clients.one Tally.java").stdout
    };
    let original = proof(cells);
    assert!(original.contains(".total") && !original.contains("cells"), "{original}");
    assert_eq!(proof(&[&cells[..start], counter, &cells[end..]].concat()), original);
}

/// A whole program in the manual starts with its file's name, as a comment.
#[test]
fn the_programs_in_the_manual_get_the_verdicts_that_it_shows() {
    let pages = files_in(&root().join("../docs"), "md").into_iter().chain([root().join("../README.md")]);
    let mut programs = 0;
    for page in pages.map(|path| std::fs::read_to_string(path).unwrap()) {
        for block in page.split("```java\n").skip(1).map(|rest| rest.split("```").next().unwrap()) {
            let first_line = block.lines().next().unwrap_or_default();
            if let Some(name) =
                first_line.strip_prefix("// ").filter(|it| it.ends_with(".java") && !it.contains([' ', '/']))
            {
                check_marks(name, block);
                programs += 1;
            }
        }
    }
    assert!(programs >= 8, "only {programs} programs were found");
}

/// Checks a copy of the module, after the edit of a row of its `bugs.tsv`.
fn check_module(project: &Project, folder: &Utf8Path, bug: Option<&str>) -> crate::project::Run {
    let edit: Vec<&str> = bug.iter().flat_map(|row| row.split('\t')).collect();
    let mut names = Vec::new();
    for file in files_in(folder, "java") {
        let (name, mut text) = (file.file_name().unwrap().to_owned(), std::fs::read_to_string(&file).unwrap());
        if edit.first() == Some(&&*name) {
            assert!(text.contains(edit[1]), "{edit:?}");
            text = text.replacen(edit[1], edit[2], 1);
        }
        project.write(&name, text);
        names.push(name);
    }
    let libraries = std::fs::read_to_string(folder.join("libraries.txt")).unwrap();
    let jars = libraries.lines().map(|it| xtask::maven::jar(it).unwrap());
    let mut command = project.command(&format!("check {}", names.join(" ")));
    command.env("JAVA_HOME", &xtask::jdk::find(25).unwrap().home);
    crate::project::Run::of(command.arg("-cp").arg(std::env::join_paths(jars).unwrap()))
}

#[test]
fn everyday_modules_are_proved_and_their_bugs_rejected() {
    for name in ["shop", "lending", "parking", "payroll"] {
        let (project, folder) = (Project::new(&[]), root().join("modules").join(name));
        check_module(&project, &folder, None).accepted();
        for bug in std::fs::read_to_string(folder.join("bugs.tsv")).unwrap().lines().skip(1) {
            check_module(&project, &folder, Some(bug)).rejected(": error: [");
        }
    }
}
