//! Checks a program again after changes that must not matter, and compares the verdicts.

mod rewrite;

use std::collections::BTreeSet;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Change {
    /// Several jobs in place of one
    Jobs,
    /// A file for each class, named in another order
    FileOrder,
    /// Other names for what the program declares
    Renaming,
    /// New members, a new class, and the methods in another order
    Edit,
    /// Other choices in the solvers
    SolverSeed,
}

pub struct Trial<'a> {
    pub jvouch: &'a Utf8Path,
    /// Where the variants are written.
    pub folder: &'a Utf8Path,
    pub changes: &'a [Change],
}

/// Each file's name and text.
type Files = Vec<(String, String)>;

/// Each diagnostic as its severity, code, method and line of source, under the original names.
type Verdicts = BTreeSet<String>;

impl Trial<'_> {
    /// A description of each variant of a file whose verdicts differ. Each change is made `seeds` times.
    pub fn differences(&self, file: &Utf8Path, seeds: u64) -> Result<Vec<String>> {
        let (name, text) = (file.file_name().unwrap_or_default(), crate::read(file)?);
        let flags = text.lines().next().and_then(|line| line.strip_prefix("// flags:")).unwrap_or_default();
        let check =
            |variant: &str, files: &Files, more: &str| self.verdicts(variant, files, &format!("{flags} {more}"));
        let alone = |text: String| vec![(name.to_owned(), text)];
        let (original, classes) = (alone(text.clone()), rewrite::split(&text));
        let usual = check("original", &original, "")?;
        let is_ordered = self.changes.contains(&Change::FileOrder) && classes.len() > 1;
        let in_order = is_ordered.then(|| check("split", &classes, "")).transpose()?;
        let mut differences = Vec::new();
        for (change, seed) in self.changes.iter().flat_map(|&change| (1..=seeds).map(move |seed| (change, seed))) {
            let (variant, random) = (format!("{change:?}-{seed}"), &mut fastrand::Rng::with_seed(seed));
            let (wanted, files, more) = match (change, &in_order) {
                (Change::Jobs, _) => (&usual, original.clone(), format!("--jobs={}", seed + 1)),
                (Change::FileOrder, None) => continue,
                (Change::FileOrder, Some(in_order)) => (in_order, reordered(&classes, random), String::new()),
                (Change::Renaming, _) => (&usual, alone(rewrite::renamed(&text, name, random)), String::new()),
                (Change::Edit, _) => (&usual, alone(rewrite::edited(&text, random)), String::new()),
                (Change::SolverSeed, _) => (&usual, original.clone(), format!("--solver-seed={seed}")),
            };
            let found = check(&variant, &files, &more)?;
            let lost = wanted.difference(&found).map(|it| format!("\n  - {it}"));
            let listed: String = lost.chain(found.difference(wanted).map(|it| format!("\n  + {it}"))).collect();
            differences.extend((!listed.is_empty()).then(|| format!("{file} as {}/{variant}:{listed}", self.folder)));
        }
        Ok(differences)
    }

    fn verdicts(&self, variant: &str, files: &Files, flags: &str) -> Result<Verdicts> {
        let folder = self.folder.join(variant);
        files.iter().try_for_each(|(name, text)| crate::write(&folder.join(name), text))?;
        let mut command = Command::new(self.jvouch);
        command.current_dir(&folder).args(["check", "--no-cache", "--format=json", "--jobs=1"]);
        let output = command.args(flags.split_whitespace()).args(files.iter().map(|it| &it.0)).output()?;
        ensure!(matches!(output.status.code(), Some(0 | 1)), "{command:?} ended with {}", output.status);
        let document: Value = serde_json::from_slice(&output.stdout)?;
        let verdict = |found: &Value| {
            let at = &found["location"];
            let text = files.iter().find(|(name, _)| at["path"] == *name).map(|it| &it.1);
            let line = text.zip(at["line"].as_u64()).and_then(|(text, line)| text.lines().nth(line as usize - 1));
            let [severity, code, method] = ["severity", "code", "subject"].map(|it| found[it].as_str().unwrap_or("-"));
            // A class inside code is numbered by its place, and a warning points at the first of its causes.
            let method = method.replace(|letter: char| letter.is_ascii_digit(), "");
            let line = line.filter(|_| severity == "error").unwrap_or_default().trim();
            rewrite::original_names(&format!("{severity} [{code}] {method}: {line}"))
        };
        Ok(document["diagnostics"].as_array().context("no diagnostics")?.iter().map(verdict).collect())
    }
}

fn reordered(files: &Files, random: &mut fastrand::Rng) -> Files {
    let mut reordered = files.clone();
    while reordered == *files {
        random.shuffle(&mut reordered);
    }
    reordered
}
