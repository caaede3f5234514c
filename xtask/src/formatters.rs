//! Formats programs with real formatters, and compares what jvouch makes of them before and after.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use jvouch_syntax::{ParseOptions, TokenExt};
use serde_json::Value;

const FORMATTERS: [&str; 3] = ["google", "spring", "eclipse"];
const LIBRARIES: [&str; 3] = [
    "com.google.googlejavaformat:google-java-format:1.24.0",
    "org.eclipse.jdt:org.eclipse.jdt.core:3.42.0",
    "io.spring.javaformat:spring-javaformat-formatter:0.0.47",
];
/// The packages of javac that google-java-format uses.
const JAVAC_PACKAGES: [&str; 6] = ["api", "code", "file", "parser", "tree", "util"];

/// A file, and its copies as each formatter that accepts it leaves them.
pub struct Formatted {
    pub original: Utf8PathBuf,
    pub copies: Vec<Utf8PathBuf>,
}

/// Formats copies, below `folder`, of those files that are plain Java with specs in comments.
pub fn format(files: &[Utf8PathBuf], folder: &Utf8Path) -> Result<Vec<Formatted>> {
    let (mut formatted, mut arguments) = (Vec::new(), Vec::new());
    for (number, file) in files.iter().enumerate() {
        let parse = jvouch_syntax::parse(&crate::read(file)?, ParseOptions::default());
        if parse.has_inline_specs || parse.spec_comments.is_empty() || !parse.errors.is_empty() {
            continue;
        }
        let name = file.file_name().unwrap_or_default();
        let copies = FORMATTERS.map(|formatter| folder.join(format!("{formatter}/{number}/{name}")));
        for (formatter, copy) in FORMATTERS.iter().zip(&copies) {
            crate::copy(file, copy)?;
            arguments.push(format!("{formatter}:{copy}"));
        }
        formatted.push(Formatted { original: file.clone(), copies: copies.into() });
    }
    let refused = run_formatters(&arguments, folder)?;
    let is_refused = |copy: &Utf8PathBuf| refused.lines().any(|line| line.ends_with(copy.as_str()));
    formatted.iter_mut().for_each(|file| file.copies.retain(|copy| !is_refused(copy)));
    Ok(formatted)
}

fn run_formatters(arguments: &[String], folder: &Utf8Path) -> Result<String> {
    let jdk = crate::jdk::Jdk::discover()?;
    let libraries = LIBRARIES.into_iter().map(crate::maven::class_path).collect::<Result<Vec<_>>>()?.join(":");
    let mut javac = Command::new(jdk.tool("javac"));
    javac.args(["-Xlint:all,-path", "-Werror", "-proc:none", "-cp", &libraries, "-d", folder.as_str()]);
    crate::run(javac.arg(crate::root().join("xtask/formatters/Format.java")))?;
    let exports = JAVAC_PACKAGES.map(|it| format!("--add-exports=jdk.compiler/com.sun.tools.javac.{it}=ALL-UNNAMED"));
    let mut java = Command::new(jdk.tool("java"));
    java.args(["-XX:TieredStopAtLevel=1", "-Dfile.encoding=UTF-8"]).args(exports);
    crate::run(java.args(["-cp", &format!("{folder}:{libraries}"), "Format"]).args(arguments))
}

impl Formatted {
    /// A description of each copy whose specs are other tokens than the original's.
    pub fn other_specs(&self) -> Result<Vec<String>> {
        self.differences(spec_tokens)
    }

    /// A description of each copy whose verdicts differ.
    pub fn other_verdicts(&self, jvouch: &Utf8Path) -> Result<Vec<String>> {
        let text = crate::read(&self.original)?;
        let flags = text.lines().next().and_then(|line| line.strip_prefix("// flags:")).unwrap_or_default();
        self.differences(|file| verdicts(jvouch, flags, file))
    }

    fn differences(&self, observe: impl Fn(&Utf8Path) -> Result<Vec<String>>) -> Result<Vec<String>> {
        let (wanted, mut differences) = (observe(&self.original)?, Vec::new());
        for copy in &self.copies {
            let found = observe(copy)?;
            let same = wanted.iter().zip(&found).take_while(|(wanted, found)| wanted == found).count();
            let [was, is] = [&wanted, &found].map(|all| all[same..all.len().min(same + 8)].join(" "));
            differences.extend((wanted != found).then(|| format!("{} as {copy}:\n  - {was}\n  + {is}", self.original)));
        }
        Ok(differences)
    }
}

fn spec_tokens(file: &Utf8Path) -> Result<Vec<String>> {
    let parse = jvouch_syntax::parse(&crate::read(file)?, ParseOptions::default());
    let tokens = parse.root().descendants_with_tokens().filter_map(|it| it.into_token());
    let of_specs = tokens.filter(|token| !token.kind().is_trivia() && parse.spec_comment_at(token.start()).is_some());
    let errors = parse.errors.iter().map(|error| error.message.clone());
    Ok(errors.chain(of_specs.map(|token| parse.quote(token.text_range()))).collect())
}

/// Each diagnostic as its severity, code and method, sorted.
fn verdicts(jvouch: &Utf8Path, flags: &str, file: &Utf8Path) -> Result<Vec<String>> {
    let mut command = Command::new(jvouch);
    let output =
        command.args(["check", "--no-cache", "--format=json"]).args(flags.split_whitespace()).arg(file).output()?;
    ensure!(matches!(output.status.code(), Some(0 | 1)), "{command:?} ended with {}", output.status);
    let document: Value = serde_json::from_slice(&output.stdout)?;
    let verdict = |found: &Value| ["severity", "code", "subject"].map(|it| found[it].as_str().unwrap_or("-")).join(":");
    let mut verdicts: Vec<_> =
        document["diagnostics"].as_array().context("no diagnostics")?.iter().map(verdict).collect();
    verdicts.sort();
    verdicts.dedup();
    Ok(verdicts)
}
