//! jvouch's verdicts on many programs in one build, each in a package of its own.

use std::process::Command;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use serde_json::Value;

pub const LOMBOK_PROCESSOR: &str = "lombok.launch.AnnotationProcessorHider$AnnotationProcessor";

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Accepted,
    /// With the code of the first error.
    Rejected(String),
    /// jvouch crashed, or found an error of plain Java.
    Failed(String),
}

/// A file of a program.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub number: u64,
    pub text: &'a str,
}

pub struct Prover<'a> {
    jvouch: &'a Utf8Path,
    scratch: tempfile::TempDir,
}

impl<'a> Prover<'a> {
    pub fn new(jvouch: &'a Utf8Path) -> Result<Prover<'a>> {
        Ok(Prover { jvouch, scratch: tempfile::tempdir()? })
    }

    pub fn check(&self, sources: &[Source]) -> Result<Vec<Verdict>> {
        self.verdicts(None, sources)
    }

    /// Builds libraries for [`Prover::check_clients`]. Nothing is written unless all are accepted.
    pub fn build_libraries(&self, sources: &[Source]) -> Result<Vec<Verdict>> {
        crate::remove_folder(self.scratch.path().join("library").as_path().try_into()?)?;
        let built = self.run(&["-d", "library", "-nowarn"], None, "Library", sources)?;
        Ok(built.unwrap_or_else(|failure| vec![Verdict::Failed(failure); sources.len()]))
    }

    pub fn check_clients(&self, sources: &[Source]) -> Result<Vec<Verdict>> {
        self.verdicts(Some("library"), sources)
    }

    /// A failure may cut a run short, so the build is halved until it stands alone.
    fn verdicts(&self, library: Option<&str>, sources: &[Source]) -> Result<Vec<Verdict>> {
        if sources.is_empty() {
            return Ok(Vec::new());
        }
        match self.run(&["check", "--no-cache"], library, "Main", sources)? {
            Ok(verdicts) => Ok(verdicts),
            Err(failure) if sources.len() == 1 => Ok(vec![Verdict::Failed(failure)]),
            Err(_) => {
                let (first, second) = sources.split_at(sources.len() / 2);
                Ok([self.verdicts(library, first)?, self.verdicts(library, second)?].concat())
            }
        }
    }

    /// The inner error is a failure of jvouch.
    fn run(
        &self,
        arguments: &[&str],
        library: Option<&str>,
        file: &str,
        sources: &[Source],
    ) -> Result<Result<Vec<Verdict>, String>> {
        let mut command = Command::new(self.jvouch);
        command.current_dir(&self.scratch).args(arguments).args(["--format=json", "--jobs=1"]);
        let has_lombok = sources.iter().any(|it| it.text.contains("@lombok."));
        let lombok = has_lombok.then(|| crate::maven::jar(crate::maven::LOMBOK)).transpose()?;
        let class_path = library.map(Utf8PathBuf::from).into_iter().chain(lombok);
        command.arg("-cp").arg(std::env::join_paths(class_path)?);
        command.args(if has_lombok { &["-processor", LOMBOK_PROCESSOR][..] } else { &["-proc:none"] });
        // The files are reused, since making one costs as much as a short proof.
        for (slot, Source { number, text }) in sources.iter().enumerate() {
            let name = format!("{file}{slot}.java");
            std::fs::write(self.scratch.path().join(&name), format!("package p{number}; {text}"))?;
            command.arg(name);
        }
        let output = command.output().with_context(|| format!("cannot start {}", self.jvouch))?;
        let report: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
        let errors = report["diagnostics"].as_array().into_iter().flatten().filter(|it| it["severity"] == "error");
        let mut verdicts = vec![Verdict::Accepted; sources.len()];
        for error in errors {
            let path = error["location"]["path"].as_str().unwrap_or_default();
            let slot = path.strip_prefix(file).and_then(|it| it.strip_suffix(".java")?.parse().ok());
            let is_named = |it: &Source| error.to_string().contains(&format!("p{}.", it.number));
            let slot = slot.or_else(|| sources.iter().position(is_named)).or((sources.len() == 1).then_some(0));
            match (slot, error["code"].as_str()) {
                (Some(slot), Some(_)) if verdicts[slot] != Verdict::Accepted => {}
                (Some(slot), Some(code)) => verdicts[slot] = Verdict::Rejected(code.to_owned()),
                _ => return Ok(Err(format!("line {}: {}", error["location"]["line"], error["message"]))),
            }
        }
        let expected = i32::from(verdicts.iter().any(|it| *it != Verdict::Accepted));
        if output.status.code() != Some(expected) {
            return Ok(Err(format!("{}: {}", output.status, String::from_utf8_lossy(&output.stderr))));
        }
        Ok(Ok(verdicts))
    }
}
