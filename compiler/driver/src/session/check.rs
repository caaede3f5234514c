//! One check of a snapshot: load, type, prove, and then apply the project's policy to what was found.

use std::cmp::Reverse;
use std::collections::HashSet;

use jvouch_diagnostics::{Diagnostic, Severity};
use jvouch_semantics::{self as semantics, Database, File, FileRole};
use jvouch_syntax::SyntaxError;

use super::jobs::Interruption;
use super::{Converter, Snapshot};
use crate::baseline::Baseline;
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
            Verify::Specified => semantics::all_files(&self.db).iter().any(holds_specs),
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
        let proves = self.request.depth != Depth::Types && (is_listed || self.snapshot.has_obligations());
        let sidecars = semantics::all_files(db).iter().filter(|file| matches!(file.role(db), FileRole::Sidecar(_)));
        let reported = self.request.only.map_or_else(|| sources.iter().chain(sidecars).copied().collect(), Vec::from);
        self.find_static_faults(&reported, proves)?;
        let unread = reported.iter().filter(|file| self.snapshot.with_unread_sidecar.contains(file.path(db)));
        self.report.diagnostics.extend(unread.map(|file| unread_sidecar(db, self.converter, *file)));
        if proves {
            let proved: Vec<_> = reported.into_iter().filter(|file| file.role(db) == FileRole::Source).collect();
            self.prove(&sources, &proved)?;
            self.drop_proofs_of_unparsed(&proved);
        }
        self.apply_policy();
        Ok(())
    }

    fn find_static_faults(&mut self, files: &[File], proves: bool) -> Result<(), Cancelled> {
        let (converter, depth, garbled) = (self.converter, self.request.depth, &self.snapshot.garbled);
        let found = self.for_files("typing", files, |db, file| {
            let all =
                || semantics::file_diagnostics(db, file).into_iter().map(|found| converter.diagnostic(db, &found));
            if depth != Depth::Proofs || file.role(db).is_sidecar() {
                let is_garbled = garbled.contains(file.path(db));
                return if is_garbled { vec![unmappable_character(db, converter, file)] } else { all().collect() };
            }
            let mut found = Vec::from_iter(proves.then(|| unparsed_code(db, converter, file)).flatten());
            if semantics::has_specs(db, file) {
                found.extend(all().filter(|found| found.code.is_some()));
            }
            found
        })?;
        self.report.diagnostics.extend(found.into_iter().flatten());
        Ok(())
    }

    /// Such a file has an error of its own, and its tree may hold members that nobody wrote.
    fn drop_proofs_of_unparsed(&mut self, files: &[File]) {
        let db = &self.snapshot.db;
        let unparsed = files.iter().filter(|&&file| first_java_error(db, file).is_some());
        let paths: HashSet<_> = unparsed.map(|file| file.path(db)).collect();
        let is_there = |found: &Diagnostic| found.location.as_ref().is_some_and(|at| paths.contains(&at.source.path));
        self.report.diagnostics.retain(|found| found.subject.is_none() || !is_there(found));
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

    fn apply_policy(&mut self) {
        let options = self.snapshot.options();
        let diagnostics = &mut self.report.diagnostics;
        let place = |found: &Diagnostic| found.location.as_ref().map(|at| (at.source.path.clone(), at.range.start));
        diagnostics.sort_by_cached_key(|found| (place(found), found.code, found.message.clone()));
        diagnostics.dedup_by(|next, kept| {
            (&next.location, &next.message, &next.labels) == (&kept.location, &kept.message, &kept.labels)
        });
        if diagnostics.iter().any(|found| found.is_error() && found.code.is_none() && found.subject.is_none()) {
            drop_consequences(diagnostics);
        }
        let baseline = match (&options.run.write_baseline, &options.project.baseline) {
            (Some(_), _) => Ok(Baseline::of(diagnostics)),
            (None, Some(file)) => Baseline::read(file),
            (None, None) => Ok(Baseline::default()),
        };
        match baseline {
            Ok(baseline) => self.report.tolerated = baseline.tolerate(diagnostics),
            Err(error) => self.report.append(error.into()),
        }
        let diagnostics = &mut self.report.diagnostics;
        if options.javac.has_flag("-nowarn") {
            diagnostics.retain(|found| found.severity != Severity::Warning);
        }
        if options.javac.has_flag("-Werror") && diagnostics.iter().any(|found| found.severity == Severity::Warning) {
            diagnostics.push(Diagnostic::error("warnings found and -Werror specified"));
        }
    }
}

/// Code with a Java error cannot be modelled, which is no news beside that error.
pub(crate) fn drop_consequences(diagnostics: &mut Vec<Diagnostic>) {
    diagnostics.retain(|found| found.code != Some("unsupported"));
}

pub(super) fn internal_error(reason: &str) -> Diagnostic {
    let notes = vec!["This is a fault in jvouch. Nothing here counts as proved.".into()];
    Diagnostic { notes, ..Diagnostic::error(format!("internal error: {reason}")) }
}

fn unmappable_character(db: &Database, converter: &Converter, file: File) -> Diagnostic {
    let start = file.text(db).find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
    let location = converter.source(db, file).locate(start..start + 1);
    let remedy = if file.role(db).is_sidecar() {
        "save this sidecar in UTF-8"
    } else {
        "name the file's encoding with -encoding"
    };
    Diagnostic::error(format!("unmappable character: {remedy}")).at(location)
}

fn unread_sidecar(db: &Database, converter: &Converter, source: File) -> Diagnostic {
    let message = format!("{} is not read, since it is not on the spec path", source.path(db).with_extension("jml"));
    let notes = vec!["name the root folder of its package with --spec-path".into()];
    Diagnostic { notes, ..Diagnostic::new(Severity::Warning, message) }.at(converter.source(db, source).locate(0..0))
}

fn first_java_error(db: &Database, file: File) -> Option<&SyntaxError> {
    semantics::parse(db, file).errors.iter().find(|error| !error.in_spec)
}

/// javac may accept what we cannot parse, and such code could hide a call that a contract binds.
fn unparsed_code(db: &Database, converter: &Converter, file: File) -> Option<Diagnostic> {
    let error = first_java_error(db, file)?;
    let location = converter.source(db, file).locate(error.range.into());
    Some(Diagnostic::error(format!("cannot parse this: {}", error.message)).with_code("unsupported").at(location))
}
