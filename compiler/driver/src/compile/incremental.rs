//! Keeps an output folder equal to a clean build, while compiling as few files as it can.
//!
//! Edited files are compiled alone, against the earlier output. If that changes what any class shows to others, or if
//! files have come or gone, everything is compiled.

use std::collections::{BTreeMap, HashMap, HashSet};

use camino::{Utf8Path, Utf8PathBuf};
use jvouch_classfile::{ClassFile, Flags};

use super::javac::Finished;
use super::native::{Generator, Job};
use super::publish;
use super::staging::Staging;
use super::warm::WarmJavac;
use super::{javac_arguments, may_run_processors, prove_beside, stage, stage_generated};
use crate::contracts::{ClassFiles, TopLevel};
use crate::files::{self, Stamp};
use crate::options::Backend;
use crate::options::javac_arguments::join_path;
use crate::session::{Depth, Request};
use crate::shipped;
use crate::{Options, Report, Result, Session, Status, contracts};

pub(crate) struct Builder {
    output: Utf8PathBuf,
    generator: Generator,
    /// It starts when a build first needs it.
    javac: Option<WarmJavac>,
    /// The stamps of the sources from which the output was built, if it can be built upon.
    built: Option<HashMap<Utf8PathBuf, Option<Stamp>>>,
    /// Each file that was published, and the source that it came from.
    published: BTreeMap<Utf8PathBuf, Option<Utf8PathBuf>>,
}

impl Builder {
    pub fn new(options: &Options, output: &Utf8Path) -> Result<Builder> {
        Ok(Builder {
            output: output.into(),
            generator: Generator::default(),
            javac: (options.project.backend.unwrap_or_default() == Backend::Javac)
                .then(|| WarmJavac::start(options))
                .transpose()?,
            built: None,
            published: BTreeMap::new(),
        })
    }

    /// Makes the next build a full one.
    pub fn invalidate(&mut self) {
        self.built = None;
    }

    /// Whether only javac can tell what the sources are.
    pub fn needs_javac_first(session: &Session) -> bool {
        may_run_processors(session)
    }

    /// Compiles and publishes, and gives the number of files written. With `proved` the proofs are not run again.
    pub fn build(
        &mut self,
        session: &mut Session,
        proved: bool,
        is_outdated: &dyn Fn() -> bool,
    ) -> Result<(Report, usize)> {
        let mut edited = self.edited(session).filter(|_| proved);
        if edited.as_ref().is_some_and(Vec::is_empty) {
            return self.write_contracts(session).map(|()| (Report::default(), 0));
        }
        loop {
            let (inputs, libraries, mut choice) = (&session.inputs, &session.libraries, Report::default());
            let job =
                Job { options: session.options(), inputs, libraries, pool: session.pool(), only: edited.as_deref() };
            let generated = self.generator.attempt(job, &mut choice)?;
            let staging = match &generated {
                Some(generated) => stage_generated(session, generated)?,
                // javac would look for the other classes of a module in its own output folder.
                None if edited.is_some() && session.libraries.has_compiled_modules() => {
                    edited = None;
                    continue;
                }
                None => self.stage(session, edited.as_deref())?,
            };
            let (options, request) =
                (session.options().clone(), Request { depth: Depth::Proofs, ..Request::default() });
            let known = proved.then(Report::default);
            let finish =
                || generated.map_or_else(|| self.run_javac(&options, &staging, is_outdated), |it| Ok(it.finished));
            let mut report = prove_beside(session, &staging, &request, known, finish)?;
            report.append(choice);
            let accepted = report.status() == Status::Accepted;
            if edited.as_ref().is_some_and(|edited| !accepted || !self.keeps_interfaces(&staging, edited)) {
                edited = None;
                continue;
            }
            let written = if accepted { self.publish(session, &staging, edited.as_deref())? } else { 0 };
            return Ok((report, written));
        }
    }

    fn run_javac(&mut self, options: &Options, staging: &Staging, is_outdated: &dyn Fn() -> bool) -> Result<Finished> {
        let javac = self.javac.take().map_or_else(|| WarmJavac::start(options), Ok)?;
        self.javac.insert(javac).compile(options, staging, is_outdated)
    }

    /// The sources that have changed since the last build, if it is enough to try those alone.
    fn edited(&self, session: &Session) -> Option<Vec<Utf8PathBuf>> {
        let (built, now, options) = (self.built.as_ref()?, stamps(session), session.options());
        // A file's checks depend on the specs of its supertypes.
        let is_simple = !may_run_processors(session) && !options.project.runtime_checks;
        let same_files = now.len() == built.len() && now.keys().all(|path| built.contains_key(path));
        let edited: Vec<_> = now.keys().filter(|&path| built.get(path) != now.get(path)).cloned().collect();
        let all_named = edited.iter().all(|path| session.inputs.sources.contains_key(path));
        (is_simple && same_files && all_named && self.published.keys().all(|file| file.exists())).then_some(edited)
    }

    fn stage(&self, session: &Session, edited: Option<&[Utf8PathBuf]>) -> Result<Staging> {
        let mut arguments = javac_arguments(session.options(), &session.inputs);
        let mut class_path = session.options().class_path();
        if let Some(edited) = edited {
            arguments.sources = edited.to_vec();
            class_path.insert(0, self.output.clone());
        }
        // Left unsaid, it would be the class path of the warm JVM.
        arguments.set("--class-path", &join_path(class_path));
        stage(session, arguments, false)
    }

    fn keeps_interfaces(&self, staging: &Staging, edited: &[Utf8PathBuf]) -> bool {
        let before = self.published.iter().filter(|(_, source)| source.as_ref().is_some_and(|it| edited.contains(it)));
        let after = staging.staged_files();
        interfaces(before.map(|(file, _)| file)) == interfaces(after.iter().map(|staged| &staged.path))
    }

    fn publish(&mut self, session: &Session, staging: &Staging, edited: Option<&[Utf8PathBuf]>) -> Result<usize> {
        self.built = None;
        let was_compiled = |source: &Option<_>| edited.is_none_or(|edited| source.iter().any(|it| edited.contains(it)));
        let written = publish::publish(session, staging, self.class_files(|source| !was_compiled(source)))?;
        let fresh: HashSet<_> = written.iter().map(|(file, _)| file).collect();
        for (stale, _) in self.published.extract_if(.., |file, source| was_compiled(source) && !fresh.contains(file)) {
            files::remove_if_present(&stale)?;
        }
        let source_path = |file: jvouch_semantics::File| file.path(session.db()).clone();
        self.published.extend(written.iter().map(|(file, source)| (file.clone(), source.map(source_path))));
        shipped::remove_orphans(&self.output)?;
        self.built = Some(stamps(session));
        Ok(written.len())
    }

    /// The class files that were published for some of the sources.
    fn class_files(&self, is_wanted: impl Fn(&Option<Utf8PathBuf>) -> bool) -> ClassFiles {
        let wanted =
            self.published.iter().filter(|(file, source)| file.extension() == Some("class") && is_wanted(source));
        wanted.map(|(file, _)| (files::class_at(&self.output, file), file.clone())).collect()
    }

    /// An edit to a sidecar changes contracts and no class file.
    fn write_contracts(&self, session: &Session) -> Result<()> {
        let top_level = TopLevel::of(&session.snapshot())?;
        let roots = top_level.all().map(|(class, _)| (class, self.output.clone())).collect();
        contracts::write_contracts(session, &top_level, &self.class_files(|_| true), &roots)
    }
}

fn stamps(session: &Session) -> HashMap<Utf8PathBuf, Option<Stamp>> {
    let inputs = session.inputs.sources.iter().chain(&session.inputs.source_path);
    inputs.map(|(path, input)| (path.clone(), input.stamp)).collect()
}

/// What the class files among these show to other files: all but code and what javac makes up for it.
fn interfaces<'a>(files: impl Iterator<Item = &'a Utf8PathBuf>) -> BTreeMap<String, ClassFile> {
    let classes = files.filter_map(|file| ClassFile::parse(&std::fs::read(file).ok()?).ok());
    let interface = |mut class: ClassFile| {
        class.methods.retain(|method| !method.flags.contains(Flags::SYNTHETIC) || method.flags.contains(Flags::BRIDGE));
        class.fields.retain(|field| !field.flags.contains(Flags::SYNTHETIC));
        class.bytes = Vec::new();
        class.inner_classes.retain(|inner| inner.name == class.name || inner.outer.as_ref() == Some(&class.name));
        (class.name.clone(), class)
    };
    classes.filter(|class| class.enclosing_class.is_none()).map(interface).collect()
}
