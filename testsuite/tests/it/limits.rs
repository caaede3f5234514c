//! The limits that docs/limits.md states, and the ordinary ways in which files differ.

use crate::project::Project;

fn method(spec: &str, body: &str) -> String {
    format!("class A {{\n{spec}\nstatic int f(int x, String s) {{\n{body}\n}}\n}}\n")
}

#[test]
fn long_real_code_is_proved() {
    let chain: String = (0..2000).map(|it| format!("if (x == {it}) return {it}; else\n")).collect();
    let concatenation = format!("String t = {};", ["s"; 5000].join(" + "));
    for body in [chain, concatenation] {
        let source = method("//@ ensures \\result >= 0;", &(body + "return 0;"));
        Project::new(&[("A.java", &source)]).jvouch("check A.java").accepted();
    }
}

#[test]
fn code_past_a_limit_gets_a_short_located_refusal() {
    let finally = "try { if (x++ == 1) return 1; } finally { ".repeat(25) + &"}".repeat(25) + "return 0;";
    let cases = [
        (
            method("", &format!("return {}0{};", "(".repeat(100_000), ")".repeat(100_000))),
            "A.java:4: error: the code is nested too deeply",
        ),
        (method("//@ ensures true;", &finally), "A.java:4: error: [unsupported]"),
        (method(&format!("//: requires {}", ["x:pos"; 40].join(" <=> ")), "return 0;"), "A.java:2: error: [spec]"),
    ];
    for (source, message) in cases {
        let said = Project::new(&[("A.java", &source)]).jvouch("check A.java").rejected(message).stderr;
        assert!(said.len() < 20_000, "{said}");
    }
}

#[test]
fn a_huge_file_is_refused_unread() {
    let project = Project::new(&[]);
    std::fs::File::create(project.root.join("A.java")).unwrap().set_len(1 << 33).unwrap();
    project.jvouch("check A.java").rejected("A.java is larger than 100 MB");
}

#[test]
fn line_ends_and_byte_order_marks_change_no_verdict_and_no_line() {
    let files = [
        (
            "A.java",
            "class A {\n\t//@ requires größe > 0;\n\tstatic void f(int größe) {}\n\tstatic void g() { f(1); }\n\tstatic void h() { f(0); }\n}\n",
        ),
        ("specs/A.jml", "class A {\n\t//@ requires größe > 1;\n\tstatic void f(int größe);\n}\n"),
        ("jvouch.toml", "# Größe\nspec-path = [\"specs\"]\n"),
        ("arguments", "-encoding\nUTF-8\n# Größe\nA.java\n"),
    ];
    for end in ["\n", "\r\n", "\r"] {
        let project = Project::new(&[]);
        for (path, text) in files {
            // TOML has no lone carriage return, and javac takes a mark in a source or an argument file for a letter.
            let end = if path.ends_with(".toml") && end == "\r" { "\n" } else { end };
            let mark = if path.ends_with(".toml") || path.ends_with(".jml") { "\u{feff}" } else { "" };
            project.write(path, mark.to_owned() + &text.replace('\n', end));
        }
        let said = project.jvouch("check @arguments").rejected("A.java:4: error: [precondition]").stderr;
        assert!(said.contains("A.java:5: error: [precondition]") && said.contains("A.jml:2"), "{said}");
    }
}

/// The processes that a process has started.
#[cfg(target_os = "linux")]
fn children(process: u32) -> Vec<String> {
    let threads = std::fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let lists = threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("children")).ok());
    lists.flat_map(|list| list.split_whitespace().map(str::to_owned).collect::<Vec<_>>()).collect()
}

/// `JVOUCH_KILLS` sets the number of rounds. They share a cache, which no kill may leave with a wrong verdict.
#[test]
#[cfg(target_os = "linux")]
fn killing_solvers_and_javac_proves_nothing() {
    let abs = |it| {
        format!(
            "//@ ensures \\result >= {it};\nstatic int f{it}(int x) {{ return Math.max(x * x, {it} - {it} / 30); }}\n"
        )
    };
    let project = Project::new(&[("A.java", &format!("class A {{\n{}}}\n", (0..=30).map(abs).collect::<String>()))]);
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..std::env::var("JVOUCH_KILLS").map_or(4, |it| it.parse().unwrap()) {
        let mut build = project.command("-d out A.java").stderr(std::process::Stdio::null()).spawn().unwrap();
        let status = loop {
            std::thread::sleep(std::time::Duration::from_millis(random.u64(1..200)));
            if let Some(status) = build.try_wait().unwrap() {
                break status;
            }
            if let Some(victim) = random.choice(children(build.id())) {
                std::process::Command::new("sh").args(["-c", "kill -9 $0", &victim]).output().unwrap();
            }
        };
        assert!(matches!(status.code(), Some(1 | 3)) && project.tree("out").is_empty(), "{status}");
    }
    let said = project.jvouch("-d out A.java").rejected("A.java:63: error: [postcondition]").stderr;
    assert!(said.ends_with("1 error\n"), "{said}");
}
