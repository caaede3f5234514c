//! Warnings and errors of the code generator, in the shape of javac's, which build tools read.

use std::fmt::Write;

use itertools::Itertools;
use jvouch_codegen::{Lint, Refusal, Warning};
use jvouch_semantics::{Database, File};

use crate::Options;

/// The warnings that javac only sums up, each with what it says of one file and of several.
const NOTES: [(Lint, &str, &str); 3] = [
    (Lint::Deprecation, "uses or overrides a deprecated API", "use or override a deprecated API"),
    (Lint::Removal, "uses or overrides an API that is to be removed", "use or override an API that is to be removed"),
    (Lint::Unchecked, "uses unchecked or unsafe operations", "use unchecked or unsafe operations"),
];

fn add_located(text: &mut String, db: &Database, file: File, line: u32, message: &str) {
    let code = file.text(db).lines().nth(line.saturating_sub(1) as usize).unwrap_or_default();
    let margin = code.len() - code.trim_start().len();
    _ = writeln!(text, "{}:{}: {message}\n{code}\n{:margin$}^", file.path(db), line.max(1), "");
}

fn add_count(text: &mut String, count: usize, what: &str) {
    if count > 0 {
        _ = writeln!(text, "{count} {what}{}", if count == 1 { "" } else { "s" });
    }
}

pub(super) fn errors(db: &Database, refusals: &[(File, Refusal)]) -> String {
    let mut text = String::new();
    refusals.iter().for_each(|(file, it)| add_located(&mut text, db, *file, it.line, &format!("error: {}", it.reason)));
    add_count(&mut text, refusals.len(), "error");
    text
}

pub(super) fn warnings(db: &Database, options: &Options, target: u32, found: &[(File, Warning)]) -> String {
    let javac = &options.javac;
    let is_quiet = javac.has_flag("-nowarn") || javac.has_flag("-Xlint:none");
    let is_noted = |lint: Lint| lint <= Lint::Unchecked || is_quiet;
    let mut text = String::new();
    let of_options =
        if is_quiet || javac.has_flag("-Xlint:-options") { Vec::new() } else { option_warnings(options, target) };
    of_options.iter().for_each(|it| _ = writeln!(text, "warning: [options] {it}"));
    let limit = javac.value("-Xmaxwarns").and_then(|it| it.parse().ok()).filter(|it| *it > 0).unwrap_or(100);
    let shown = found.iter().filter(|it| !is_noted(it.1.lint)).take(limit).collect_vec();
    for (file, Warning { line, lint, message }) in &shown {
        let category = lint.name().map(|name| format!("[{name}] ")).unwrap_or_default();
        add_located(&mut text, db, *file, *line, &format!("warning: {category}{message}"));
    }
    for (lint, of_one, of_several) in NOTES.into_iter().filter(|it| is_noted(it.0)) {
        let subject = match found.iter().filter(|it| it.1.lint == lint).map(|it| it.0).dedup().collect_vec()[..] {
            [] => continue,
            [only] => format!("{} {of_one}", only.path(db)),
            _ => format!("Some input files {of_several}"),
        };
        _ = writeln!(
            text,
            "Note: {subject}.\nNote: Recompile with -Xlint:{} for details.",
            lint.name().unwrap_or_default()
        );
    }
    add_count(&mut text, of_options.len() + shown.len(), "warning");
    text
}

fn option_warnings(options: &Options, target: u32) -> Vec<String> {
    let mut found = Vec::new();
    if options.javac.value("--release").is_none() && target < options.jdk.feature {
        found.push(format!("-source {target} does not keep newer APIs out, as --release {target} would"));
    }
    if target == 8 && options.jdk.feature >= 21 {
        found.push("release 8 is obsolete, and a later JDK will not support it".into());
    }
    found
}
