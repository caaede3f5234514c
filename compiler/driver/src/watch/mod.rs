//! Watch mode: a session, its solvers and a JVM stay warm, and each change is proved and then compiled.

mod changes;

use std::time::{Duration, Instant};

use camino::Utf8PathBuf;

use crate::compile::Builder;
use crate::files::{self, Stamp};
use crate::options::Arguments;
use crate::options::javac_arguments::join_path;
use crate::{Cancelled, Error, Options, Progress, Report, Request, Result, Session, Status};
use changes::Changes;

/// What a change has led to, with the time since it was seen.
pub enum Event<'a> {
    /// The verdict on the present state.
    Checked(&'a Report, Duration),
    /// This many files were written for a proved state. The report holds what javac had to say.
    Built(&'a Report, usize, Duration),
}

/// Runs a check, with something that shows its progress if there is any.
pub type WithProgress = fn(&mut dyn FnMut(Option<&dyn Progress>));

/// Watches until the process ends. It returns only if it cannot start.
pub fn watch(arguments: Arguments, with_progress: WithProgress, mut tell: impl FnMut(Event)) -> Result<()> {
    let options = resolve(&arguments)?;
    let output =
        options.output().ok_or_else(|| Error::usage("watch needs a folder for class files: name it with -d"))?;
    let changes = Changes::listen(&options, output)?;
    let builder = Builder::new(&options, output)?;
    let mut state = State { arguments, with_progress, settings: Vec::new(), session: None, builder, is_current: false };
    let mut last_fault = None;
    loop {
        let start = Instant::now();
        let fault = state.catch_up(&changes, start, &mut tell).err();
        if let Some(error) = fault.as_ref().filter(|_| fault != last_fault) {
            tell(Event::Checked(&error.clone().into(), start.elapsed()));
        }
        last_fault = fault;
        changes.wait();
    }
}

/// The output folder is taken off the class path, where the class of a deleted source would live on.
fn resolve(arguments: &Arguments) -> Result<Options> {
    let mut options = Options::resolve(arguments.clone())?;
    options.require_sources()?;
    options.run.ignores_output = true;
    let output = options.output().map(files::absolute);
    let others = options.class_path().into_iter().filter(|entry| Some(files::absolute(entry)) != output);
    if options.class_path().iter().any(|entry| Some(files::absolute(entry)) == output) {
        options.javac.set("--class-path", &join_path(others));
    }
    Ok(options)
}

struct State {
    arguments: Arguments,
    with_progress: WithProgress,
    /// The stamps of `jvouch.toml` and the baseline.
    settings: Vec<(Utf8PathBuf, Option<Stamp>)>,
    session: Option<Session>,
    builder: Builder,
    /// The last verdict is still the right one, unless files have changed.
    is_current: bool,
}

impl State {
    fn catch_up(&mut self, changes: &Changes, start: Instant, tell: &mut impl FnMut(Event)) -> Result<()> {
        let was_current = std::mem::take(&mut self.is_current);
        let changed = self.refresh(changes)?;
        let Some(session) = self.session.as_mut().filter(|_| changed || !was_current) else {
            self.is_current = true;
            return Ok(());
        };
        let mut verdict = None;
        if !Builder::needs_javac_first(session) {
            let mut checked = Err(Cancelled);
            (self.with_progress)(&mut |progress| checked = session.check(&Request { progress, ..Request::default() }));
            let Ok(mut report) = checked else { return Ok(()) };
            match crate::contracts::add_stale(&mut report, session, None, None) {
                Err(_) if changes.is_pending() => return Ok(()),
                judged => judged?,
            }
            tell(Event::Checked(&report, start.elapsed()));
            // On plain Java javac has the last word, so only a failed proof ends the round here.
            if report.fault != Status::Accepted
                || report.diagnostics.iter().any(|it| it.is_error() && it.code.is_some())
            {
                self.is_current = true;
                return Ok(());
            }
            verdict = Some(report.status());
        }
        if session.inputs.sources.is_empty() {
            self.is_current = true;
            return Ok(());
        }
        let (report, written) =
            match self.builder.build(session, verdict == Some(Status::Accepted), &|| changes.is_pending()) {
                Err(_) if changes.is_pending() || session.inputs.first_changed().is_some() => return Ok(()),
                built => built.unwrap_or_else(|error| (error.into(), 0)),
            };
        let is_news =
            verdict.is_none_or(|earlier| (earlier == Status::Accepted) != (report.status() == Status::Accepted));
        if is_news {
            tell(Event::Checked(&report, start.elapsed()));
        }
        if report.status() == Status::Accepted {
            tell(Event::Built(&if is_news { Report::default() } else { report }, written, start.elapsed()));
        }
        self.is_current = true;
        Ok(())
    }

    /// Brings the session up to date with the disk, and says whether anything has changed.
    fn refresh(&mut self, changes: &Changes) -> Result<bool> {
        let options = resolve(&self.arguments)?;
        let settings = options.config.iter().chain(&options.project.baseline);
        let settings: Vec<_> = settings.map(|file| (file.clone(), files::stamp(file))).collect();
        if let Some(session) = self.session.as_mut().filter(|_| settings == self.settings) {
            let refreshed = session.refresh()?;
            if refreshed.libraries {
                self.builder.invalidate();
            }
            return Ok(refreshed.libraries || refreshed.files);
        }
        self.session = None;
        let session = self.session.insert(Session::open_for_edits(options)?);
        session.follow_javac();
        changes.interrupt(session);
        self.settings = settings;
        self.builder.invalidate();
        Ok(true)
    }
}
