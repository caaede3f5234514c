//! What a run has found, and how it is printed.

use std::io::{IsTerminal, Write};
use std::time::{Duration, Instant};

use jvouch_diagnostics::{self as diagnostics, Diagnostic, Location, Severity};

use crate::baseline::Baseline;
use crate::options::{Format, RunFlags};
use crate::{Error, Status};

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub diagnostics: Vec<Diagnostic>,
    /// How the run ended, if that is worse than its diagnostics imply.
    pub fault: Status,
    /// What javac wrote on standard error, with the paths that the user knows.
    pub javac_messages: String,
    /// For standard output: dumps, and what javac wrote there.
    pub output: String,
    /// The failures that did not count, which `--write-baseline` records.
    pub(crate) tolerated: Baseline,
    pub proofs: Vec<ProofRecord>,
    pub units: Vec<UnitRecord>,
    /// What wrote the class files, and why if that was javac.
    pub backend: Option<String>,
    pub phases: Vec<(&'static str, Duration)>,
}

/// How one method's proof went.
#[derive(Clone, Debug)]
pub struct ProofRecord {
    pub subject: std::sync::Arc<str>,
    pub proved: bool,
    /// The verdict came from the cache, or from an earlier check of the same session.
    pub reused: bool,
    pub queries: u32,
    pub time: Duration,
}

/// What became of one method, lambda or initializer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnitRecord {
    pub subject: std::sync::Arc<str>,
    pub package: String,
    pub location: Location,
    pub standing: Standing,
    pub counterexamples: Vec<Counterexample>,
}

/// A run that fails, as what happens at each place on its way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counterexample {
    pub blamed: Location,
    pub steps: Vec<(Location, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Failed,
    /// The prover gave up, or the code or its specs could not be modelled.
    Undecided,
    Trusted,
    Proved,
    Unspecified,
}

impl Standing {
    pub const ALL: [Standing; 5] =
        [Standing::Proved, Standing::Failed, Standing::Undecided, Standing::Trusted, Standing::Unspecified];

    pub fn name(self) -> &'static str {
        match self {
            Standing::Failed => "failed",
            Standing::Undecided => "undecided",
            Standing::Trusted => "trusted",
            Standing::Proved => "proved",
            Standing::Unspecified => "unspecified",
        }
    }
}

/// Writes to a standard stream. A reader that has stopped listening is no fault.
pub fn write_to(mut stream: impl Write, name: &str, bytes: &[u8]) -> Result<(), Error> {
    match stream.write_all(bytes).and_then(|()| stream.flush()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::system(format!("cannot write to {name}: {error}")))
        }
        _ => Ok(()),
    }
}

impl From<Error> for Report {
    fn from(error: Error) -> Report {
        Report { diagnostics: vec![Diagnostic::error(error.message)], fault: error.status, ..Report::default() }
    }
}

impl Report {
    pub fn status(&self) -> Status {
        let rejected = self.diagnostics.iter().any(Diagnostic::is_error);
        self.fault.max(if rejected { Status::Rejected } else { Status::Accepted })
    }

    /// Runs a phase and records its time.
    pub(crate) fn timed<T>(&mut self, phase: &'static str, run: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = run();
        self.phases.push((phase, start.elapsed()));
        result
    }

    pub(crate) fn append(&mut self, mut other: Report) {
        self.fault = self.fault.max(other.fault);
        self.diagnostics.append(&mut other.diagnostics);
        self.javac_messages += &other.javac_messages;
        self.output += &other.output;
        self.backend = self.backend.take().or(other.backend);
        self.units.append(&mut other.units);
        self.proofs.append(&mut other.proofs);
        self.phases.append(&mut other.phases);
    }

    /// Records the failures if the flags ask for it, unless the run ended before it had found them all.
    pub(crate) fn write_baseline(&mut self, flags: &RunFlags) {
        let file = flags.write_baseline.as_ref().filter(|_| self.status() == Status::Accepted);
        if let Some(Err(error)) = file.map(|file| self.tolerated.write(file)) {
            self.append(error.into());
        }
    }

    /// Prints as the flags ask. A report that cannot be written is a fault, unless its reader has stopped listening.
    pub fn print(&self, flags: &RunFlags) -> Result<(), Error> {
        let is_assumption = |found: &Diagnostic| found.severity == Severity::Note && found.code.is_some();
        let ours = self.diagnostics.iter().filter(|found| flags.assumptions || !is_assumption(found));
        let for_tools = || self.javac_diagnostics().into_iter().chain(ours.clone().cloned()).collect::<Vec<_>>();
        let (output, mut messages) = match flags.format {
            Format::Text => (self.output.clone(), self.javac_messages.clone() + &self.text(ours.clone())),
            Format::Json => (diagnostics::json(&for_tools()), self.output.clone()),
            Format::Sarif => (diagnostics::sarif(&for_tools(), camino::Utf8Path::is_file), self.output.clone()),
        };
        if flags.timings {
            messages += &self.timings();
        }
        let written = write_to(std::io::stdout(), "standard output", output.as_bytes());
        write_to(std::io::stderr(), "standard error", messages.as_bytes()).and(written)
    }

    /// A failure of javac is never left without an error, even if its messages have an unknown shape.
    fn javac_diagnostics(&self) -> Vec<Diagnostic> {
        let mut found = crate::javac_messages::parse_messages(&self.javac_messages);
        if self.fault != Status::Accepted && !found.iter().chain(&self.diagnostics).any(Diagnostic::is_error) {
            found.push(Diagnostic::error(format!("javac failed\n{}", self.javac_messages).trim_end()));
        }
        found
    }

    fn text<'a>(&self, shown: impl Iterator<Item = &'a Diagnostic>) -> String {
        let terminal = std::io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
        let color = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let render = |found| if terminal { diagnostics::drawn(found, color) } else { diagnostics::plain(found) };
        let mut text: String = shown.map(render).collect();
        if self.fault == Status::Usage && !self.diagnostics.is_empty() {
            text += "Use jvouch --help for the list of options.\n";
        } else {
            text += &diagnostics::summary(&self.diagnostics);
        }
        text
    }

    fn timings(&self) -> String {
        const SLOWEST: usize = 10;
        let line = |time: Duration, what: &str| format!("{:>10.1} ms  {what}\n", time.as_secs_f64() * 1e3);
        let mut text: String = self.phases.iter().map(|(phase, time)| line(*time, phase)).collect();
        text.extend(self.backend.iter().map(|backend| format!("backend: {backend}\n")));
        let reused = self.proofs.iter().filter(|proof| proof.reused).count();
        let queries: u32 = self.proofs.iter().map(|proof| proof.queries).sum();
        text += &format!("proofs: {}, reused: {reused}, solver queries: {queries}\n", self.proofs.len());
        let mut slowest: Vec<_> = self.proofs.iter().filter(|proof| !proof.reused).collect();
        slowest.sort_by_key(|proof| std::cmp::Reverse(proof.time));
        text.extend(slowest.iter().take(SLOWEST).map(|proof| line(proof.time, &proof.subject)));
        text
    }
}
