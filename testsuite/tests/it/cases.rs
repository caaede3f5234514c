//! The Java files under `cases/`, each checked alone against its markers.
//!
//! `// case NAME: ok`, `// case NAME: error CODE` or `// case NAME: warning CODE` opens a case, which runs to the next
//! marker. `a|b` allows either code, and `java` is an error with none. A first line `// flags: ...` passes options,
//! and `// libraries: GROUP:NAME:VERSION ...` puts jars from Maven on the class path. The cases in `jdk25/` use newer
//! Java, and run with `cargo test -- --ignored jdk25`.

use camino::Utf8Path;

use crate::project::{Project, Run};

include!(concat!(env!("OUT_DIR"), "/cases.rs"));

struct Case<'a> {
    name: &'a str,
    line: usize,
    /// The severity and codes of which one must be found.
    expected: Option<(&'a str, &'a str)>,
}

#[derive(Debug)]
struct Finding<'a> {
    line: usize,
    severity: &'a str,
    code: &'a str,
}

fn check_case_file(path: &str) {
    let jdk = path.contains("jdk25").then(|| ("JAVA_HOME", xtask::jdk::find(25).unwrap().home));
    let path = Utf8Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    let text = std::fs::read_to_string(&path).unwrap();
    let flags = text.lines().next().and_then(|line| line.strip_prefix("// flags:")).unwrap_or_default();
    let libraries = text.lines().take(2).find_map(|line| line.strip_prefix("// libraries:")).unwrap_or_default();
    let jars: Vec<_> = libraries.split_whitespace().map(|it| xtask::maven::jar(it).unwrap().into_string()).collect();
    let class_path = (!jars.is_empty()).then(|| format!("--class-path={}", jars.join(":")));
    let run = Run::of(Project::new(&[]).command(&format!("check {flags}")).envs(jdk).args(class_path).arg(&path));
    let findings: Vec<_> = run.stderr.lines().filter_map(finding).collect();
    let has_errors = findings.iter().any(|found| found.severity == "error");
    assert_eq!(run.status, i32::from(has_errors), "the status does not match the diagnostics:\n{}", run.stderr);

    let cases = cases(&text);
    assert!(cases.len() > 1, "{path} has no markers");
    let ends = cases.iter().skip(1).map(|next| next.line).chain([usize::MAX]);
    let failures = cases.iter().zip(ends).filter_map(|(case, end)| {
        let here: Vec<_> = findings.iter().filter(|found| (case.line..end).contains(&found.line)).collect();
        (!case.holds(&here))
            .then(|| format!("{path}:{}: {} wants {:?}, got {here:?}\n", case.line, case.name, case.expected))
    });
    let failures: String = failures.collect();
    assert!(failures.is_empty(), "{failures}\n{}", run.stderr);
}

impl Case<'_> {
    fn holds(&self, findings: &[&Finding]) -> bool {
        let has_errors = findings.iter().any(|found| found.severity == "error");
        let Some((severity, codes)) = self.expected else { return !has_errors };
        let is_wanted =
            |found: &&Finding| found.severity == severity && codes.split('|').any(|code| code == found.code);
        findings.iter().any(is_wanted) && (severity == "error" || !has_errors)
    }
}

fn cases(text: &str) -> Vec<Case<'_>> {
    let marked = text.split('\n').zip(1..).filter_map(|(text, line)| {
        let marker = text.trim().strip_prefix("// case ")?;
        let (name, verdict) = marker.split_once(": ").unwrap_or((marker, ""));
        let expected = verdict.split_once(' ').filter(|(severity, _)| ["error", "warning"].contains(severity));
        assert!(expected.is_some() || verdict == "ok", "malformed marker: {text}");
        Some(Case { name, line, expected })
    });
    std::iter::once(Case { name: "the text before the first marker", line: 1, expected: None }).chain(marked).collect()
}

/// Reads `path:line: error: [code] message`.
fn finding(line: &str) -> Option<Finding<'_>> {
    let mut parts = line.split_once(".java:")?.1.splitn(3, ": ");
    let (line, severity, message) = (parts.next()?.parse().ok()?, parts.next()?, parts.next()?);
    let code = message.strip_prefix('[').and_then(|rest| rest.split_once(']')).map_or("java", |(code, _)| code);
    Some(Finding { line, severity, code })
}
