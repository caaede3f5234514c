//! The sources as `--runtime-checks` or `--record-runs` rewrites them.

use camino::{Utf8Path, Utf8PathBuf};
use indexmap::IndexMap;
use jvouch_diagnostics::{Diagnostic, Severity};
use jvouch_runtime::{Doubt, Instrumented, instrument, recording, settle};
use jvouch_semantics::model::MethodId;
use jvouch_semantics::{self as semantics, File};

use super::javac::Running;
use super::staging::Staging;
use crate::{Converter, Error, Report, Result, Session, Status, files};

pub(crate) struct Checks(IndexMap<File, Instrumented>);

impl Checks {
    pub fn weave(session: &Session, doubt: Doubt) -> Result<Checks> {
        let (sources, snapshot) = (semantics::source_files(session.db()), session.snapshot());
        let woven = settle(|untracked| snapshot.try_map(sources, |db, &file| instrument(db, file, untracked, doubt)))?;
        Ok(Checks(sources.iter().copied().zip(woven).collect()))
    }

    /// Makes the classes record their runs into a folder.
    pub fn record(session: &Session, folder: &Utf8Path) -> Result<Checks> {
        std::fs::create_dir_all(folder).map_err(Error::cannot("create", folder))?;
        let (sources, folder) = (semantics::source_files(session.db()), files::absolute(folder));
        let probed =
            session.snapshot().try_map(sources, |db, &file| recording::instrument(db, file, folder.as_str()))?;
        Ok(Checks(sources.iter().copied().zip(probed).collect()))
    }

    /// None if javac can be given the source as it is.
    pub fn text(&self, file: File) -> Option<String> {
        self.0.get(&file)?.text.clone()
    }

    /// A note for each clause that cannot run.
    pub fn skipped(&self, session: &Session) -> Vec<Diagnostic> {
        let converter = Converter::default();
        let clauses: IndexMap<_, _> = self.0.values().flat_map(|file| &file.skipped).cloned().collect();
        let note = |(span, reason)| {
            let message = format!("not checked at run time: {reason}");
            Diagnostic::new(Severity::Note, message).at(converter.location(session.db(), span))
        };
        clauses.into_iter().map(note).collect()
    }
}

/// The sources, compiled with their checks into a scratch folder.
pub(crate) struct Checked(Staging);

impl Checked {
    /// None if javac has rejected them, which the report then says.
    pub fn compile(session: &Session, report: &mut Report) -> Result<Option<Checked>> {
        let mut arguments = super::javac_arguments(session.options(), &session.inputs);
        ["-d", "-s", "-h"].into_iter().for_each(|option| arguments.remove(option));
        // Failures are placed by their lines.
        arguments.push("-g", None);
        let checks = Checks::weave(session, Doubt::Refuse)?;
        let staging = super::stage_with(session, arguments, false, Some(checks))?;
        let javac = Running::start(session.options(), &staging.arguments, 0, &staging.scratch, true)?;
        let mut finished = report.timed("javac", || javac.finish())?;
        if finished.status == Status::Accepted {
            return Ok(Some(Checked(staging)));
        }
        finished.messages = staging.restore_paths(&finished.messages);
        report.append(finished.into_report());
        Ok(None)
    }

    pub fn scratch(&self) -> &Utf8Path {
        self.0.scratch.path()
    }

    pub fn classes(&self) -> Utf8PathBuf {
        self.0.arguments.value("-d").unwrap_or_default().into()
    }

    /// Whether a call that breaks the method's precondition is sure to be stopped.
    pub fn guards(&self, method: MethodId) -> bool {
        !self.0.checks.iter().flat_map(|it| it.0.values()).any(|file| file.unguarded.contains(&method))
    }

    pub fn skipped(&self, session: &Session) -> Vec<Diagnostic> {
        self.0.checks.iter().flat_map(|it| it.skipped(session)).collect()
    }
}
