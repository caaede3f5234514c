//! One check of a snapshot: load, type, prove, and then apply the project's policy to what was found.

mod nulls;

use std::cmp::Reverse;

use jvouch_diagnostics::Diagnostic;
use jvouch_semantics::{self as semantics, Database, File, FileRole};

use super::jobs::Interruption;
use super::{Converter, Snapshot};
use crate::options::Verify;
use crate::{Report, Status};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Depth {
    /// Every fault of Java and of the specs, and every proof.
    #[default]
    Everything,
    /// No proofs, for an editor's first answer.
    Types,
    /// No faults of plain Java, since javac has the last word on those.
    Proofs,
}

/// Hears how far a long phase has come.
pub trait Progress: Sync {
    fn start(&self, phase: &'static str, steps: usize);
    fn step(&self);
}

#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    pub depth: Depth,
    /// Reports on these files alone.
    pub only: Option<&'a [File]>,
    pub progress: Option<&'a dyn Progress>,
    /// Whether to record the methods that have nothing to prove too.
    pub lists_all: bool,
}

/// The inputs changed before the check had ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cancelled;

/// A check that is under way.
pub(super) struct Check<'a> {
    pub snapshot: &'a Snapshot,
    pub converter: &'a Converter,
    pub request: &'a Request<'a>,
    pub report: Report,
}

impl Snapshot {
    pub fn check(&self, request: &Request) -> Result<Report, Cancelled> {
        let mut check = Check { snapshot: self, converter: &Converter::default(), request, report: Report::default() };
        super::jobs::guarded(|| check.run()).unwrap_or_else(|interruption| check.interrupted(interruption, None))?;
        if self.cancel.is_cancelled() { Err(Cancelled) } else { Ok(check.report) }
    }

    /// Whether there can be anything to prove.
    pub(crate) fn has_obligations(&self) -> bool {
        let holds_specs = |&file: &File| match file.role(&self.db) {
            FileRole::Source => semantics::parse(&self.db, file).has_specs,
            FileRole::Sidecar(_) | FileRole::DependencySidecar(_) => true,
            FileRole::SourcePath(_) | FileRole::BuiltInSidecar(_) => false,
        };
        match self.options().verify() {
            Verify::Specified | Verify::Null => semantics::all_files(&self.db).iter().any(holds_specs),
            Verify::All => true,
            Verify::None => false,
        }
    }
}

impl Check<'_> {
    fn run(&mut self) -> Result<(), Cancelled> {
        let db = &self.snapshot.db;
        let mut sources = semantics::source_files(db).to_vec();
        // Large files go first, so that no thread is left alone with one at the end.
        sources.sort_by_key(|file| Reverse(file.text(db).len()));
        self.for_files("parsing", &sources, |db, file| semantics::load(db, file))?;
        let is_listed = self.snapshot.options().run.lists_methods && self.snapshot.options().verify() != Verify::None;
        let (has_specs, checks_nulls) =
            (self.snapshot.has_obligations(), self.snapshot.options().verify() == Verify::Null);
        let proves = self.request.depth != Depth::Types && (is_listed || has_specs || checks_nulls);
        let sidecars = semantics::all_files(db).iter().filter(|file| matches!(file.role(db), FileRole::Sidecar(_)));
        let reported = self.request.only.map_or_else(|| sources.iter().chain(sidecars).copied().collect(), Vec::from);
        self.find_static_faults(&reported, proves)?;
        if proves {
            let proved: Vec<_> = reported.into_iter().filter(|file| file.role(db) == FileRole::Source).collect();
            if is_listed || has_specs {
                self.prove(&proved)?;
            }
            self.check_nulls(&proved, has_specs)?;
            self.drop_proofs_of_unparsed(&proved);
        }
        self.apply_policy();
        Ok(())
    }

    pub(super) fn for_files<O: Send + Sync>(
        &mut self,
        phase: &'static str,
        files: &[File],
        job: impl Fn(&Database, File) -> O + Sync,
    ) -> Result<Vec<O>, Cancelled> {
        self.phase(phase, files, |file| Some(*file), |db, file| job(db, *file))
    }

    /// Runs a job on each item. One that panics is reported at its file, and has no result.
    pub(super) fn phase<I: Sync, O: Send + Sync>(
        &mut self,
        phase: &'static str,
        items: &[I],
        file_of: impl Fn(&I) -> Option<File>,
        job: impl Fn(&Database, &I) -> O + Sync,
    ) -> Result<Vec<O>, Cancelled> {
        let progress = self.request.progress.inspect(|progress| progress.start(phase, items.len()));
        let results = self.report.timed(phase, || {
            self.snapshot.map(items, |db, item| {
                let result = job(db, item);
                progress.inspect(|progress| progress.step());
                result
            })
        });
        let mut finished = Vec::new();
        for (item, result) in items.iter().zip(results) {
            match result {
                Ok(result) => finished.push(result),
                Err(interruption) => self.interrupted(interruption, file_of(item))?,
            }
        }
        Ok(finished)
    }

    fn interrupted(&mut self, interruption: Interruption, file: Option<File>) -> Result<(), Cancelled> {
        let Interruption::Panic(reason) = interruption else { return Err(Cancelled) };
        let location = file.map(|file| self.converter.source(&self.snapshot.db, file).locate(0..0));
        self.report.diagnostics.push(Diagnostic { location, ..internal_error(&reason) });
        self.report.fault = Status::Internal;
        Ok(())
    }
}

pub(super) fn internal_error(reason: &str) -> Diagnostic {
    let notes = vec!["This is a fault in jvouch. Nothing here counts as proved.".into()];
    Diagnostic { notes, ..Diagnostic::error(format!("internal error: {reason}")) }
}
