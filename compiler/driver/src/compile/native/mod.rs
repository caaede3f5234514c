//! Class files from jvouch's own code generator. Whatever that cannot do exactly, the whole build is left to javac.

mod messages;
mod modules;
mod settings;

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use camino::{Utf8Path, Utf8PathBuf};
use itertools::Itertools;
use jvouch_classfile::ClassPath;
use jvouch_codegen::{ClassFile, Compiled, Refusal, Settings};
use jvouch_semantics::model::{ClassId, Code};
use jvouch_semantics::{self as semantics, Database, File, FileRole, NewFile};
use rayon::ThreadPool;
use rayon::prelude::*;

use super::javac::Finished;
use crate::inputs::{Inputs, MODULE_INFO};
use crate::libraries::Libraries;
use crate::options::Backend;
use crate::session::jobs::{self, Interruption};
use crate::{Error, Options, Report, Result, Status, files};

/// It has a database of its own, in which specs are the comments that they are to javac.
#[derive(Default)]
pub(crate) struct Generator {
    db: Option<(Arc<ClassPath>, Database)>,
}

/// What a build has to compile.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub options: &'a Options,
    pub inputs: &'a Inputs,
    pub libraries: &'a Libraries,
    pub pool: &'a ThreadPool,
    /// These sources, and not all.
    pub only: Option<&'a [Utf8PathBuf]>,
}

/// Class files that have not been written yet, each with its source.
#[derive(Default)]
pub(crate) struct Generated {
    classes: Vec<(Utf8PathBuf, ClassFile)>,
    pub finished: Finished,
}

/// Why the generator does not do a build.
enum Handover {
    Setup(String),
    Files(Vec<(File, Refusal)>),
}

impl Generator {
    /// None if the build is javac's. The report gets to know which it is.
    pub fn attempt(&mut self, job: Job, report: &mut Report) -> Result<Option<Generated>> {
        let backend = job.options.project.backend.unwrap_or_default();
        if backend == Backend::Javac {
            report.backend = Some("javac".into());
            return Ok(None);
        }
        let outcome = match settings_for(job) {
            Ok(settings) => {
                report.timed("generating code", || self.generate(job, &settings, backend == Backend::Native))?
            }
            Err(reason) => Err(Handover::Setup(reason)),
        };
        let db = self.db.as_ref().map(|it| &it.1);
        let (generated, reason) = match (outcome, db) {
            (Ok(generated), _) => (Some(generated), None),
            (Err(Handover::Files(refusals)), Some(db)) if backend == Backend::Native => {
                let finished = Finished {
                    status: Status::Rejected,
                    messages: messages::errors(db, &refusals),
                    ..Finished::default()
                };
                (Some(Generated { classes: Vec::new(), finished }), None)
            }
            (Err(Handover::Files(refusals)), _) => (
                None,
                db.zip(refusals.first())
                    .map(|(db, (file, it))| format!("{}:{}: {}", file.path(db), it.line, it.reason)),
            ),
            (Err(Handover::Setup(reason)), _) if backend == Backend::Native => {
                return Err(Error::usage(format!("--backend=native cannot do this build: {reason}")));
            }
            (Err(Handover::Setup(reason)), _) => (None, Some(reason)),
        };
        report.backend = Some(reason.map_or("native".into(), |reason| format!("javac ({reason})")));
        Ok(generated)
    }

    fn database(&mut self, job: Job, release: u32) -> Result<&mut Database> {
        let class_path = &job.libraries.class_path;
        let options =
            semantics::Options { release: Some(release), read_specs: false, ..job.options.semantic(class_path)? };
        self.db.take_if(|(known, _)| !Arc::ptr_eq(known, class_path));
        let (_, db) =
            self.db.get_or_insert_with(|| (class_path.clone(), Database::new(class_path.clone(), options.clone())));
        db.set_options(options);
        Ok(db)
    }

    /// Compiles the sources, and then the files of the source path that they turn out to need.
    fn generate(&mut self, job: Job, settings: &Settings, finds_all: bool) -> Result<Result<Generated, Handover>> {
        let db = self.database(job, settings.target)?;
        let (mut needed, mut compiled) = (HashSet::new(), HashMap::new());
        loop {
            db.set_files(files_of(job, &needed));
            let sources = semantics::source_files(db);
            let is_wanted = |path: &Utf8PathBuf| match job.only {
                Some(only) => only.contains(path),
                None => {
                    job.inputs.sources.contains_key(path)
                        || (job.inputs.source_path.contains_key(path) && !job.options.compiles_named_sources_only())
                }
            };
            let pending =
                sources.iter().copied().filter(|it| is_wanted(it.path(db)) && !compiled.contains_key(it.path(db)));
            // Large files go first, so that no thread is left alone with one at the end.
            let pending = pending.sorted_by_key(|file| Reverse(file.text(db).len())).collect_vec();
            jobs::map(job.pool, db, sources, |db, &file| semantics::load(db, file));
            match compile_all(job.pool, db, &pending, settings, finds_all)? {
                Ok(results) => compiled.extend(pending.iter().map(|it| it.path(db).clone()).zip(results)),
                Err(refusals) => return Ok(Err(Handover::Files(refusals))),
            }
            let known = needed.len();
            needed.extend(db.implicit_sources().iter().map(|file| file.path(db).clone()));
            if needed.len() == known {
                return Ok(check_uncompiled(job, db, &needed).and_then(|()| collect(job, db, settings, compiled)));
            }
        }
    }
}

fn settings_for(job: Job) -> Result<Settings, String> {
    let settings = settings::of(job.options)?;
    modules::check(job)?;
    let mut outputs = ["-d", "-s", "-h"].into_iter().filter_map(|it| job.options.javac.value(it));
    let mut inputs = job.inputs.sources.values().chain(job.inputs.source_path.values());
    let reason = match () {
        _ if job.inputs.sources.is_empty() => "there are no sources",
        _ if super::finds_processors(job.options, job.libraries) => "only javac runs annotation processors",
        _ if has_plugin(job.libraries) => "only javac runs its plugins",
        _ if outputs.any(|it| Utf8Path::new(it).is_file()) => "an output folder is a file",
        _ if inputs.any(|it| it.garbled) => "a source has an unmappable character",
        _ if job.options.output().is_none() && job.inputs.source_path.values().any(|it| it.jar.is_some()) => {
            "sources in a jar need -d"
        }
        _ => return Ok(settings),
    };
    Err(reason.into())
}

/// A plugin may start by itself, with no flag.
fn has_plugin(libraries: &Libraries) -> bool {
    let services = libraries.class_path.resources_in("META-INF/services").unwrap_or_default();
    services.iter().any(|service| service.name.ends_with("/com.sun.source.util.Plugin"))
}

fn files_of(job: Job, needed: &HashSet<Utf8PathBuf>) -> Vec<NewFile> {
    let named = job.inputs.sources.iter().map(|(path, input)| NewFile::source(path.clone(), input.text.clone()));
    let on_path = job.inputs.source_path.iter().map(|(path, input)| {
        let is_compiled = needed.contains(path) || input.class == MODULE_INFO;
        let role = if is_compiled { FileRole::Source } else { FileRole::SourcePath(ClassId::named(&input.class)) };
        NewFile { path: path.clone(), role, text: input.text.clone() }
    });
    named.chain(on_path).chain(job.libraries.module_in_output()).collect()
}

/// Under `-implicit:none`, javac still parses the sources that it finds, and resolves their declarations.
fn check_uncompiled(job: Job, db: &Database, found: &HashSet<Utf8PathBuf>) -> Result<(), Handover> {
    let is_uncompiled = |file: &File| job.options.compiles_named_sources_only() && found.contains(file.path(db));
    let files = semantics::source_files(db).iter().copied().filter(is_uncompiled).collect_vec();
    let is_wrong = jobs::map(job.pool, db, &files, |db, &file| {
        semantics::check_declarations(db, file).iter().any(|it| it.code == Code::Java)
    });
    match files.iter().zip(is_wrong).find(|(_, is_wrong)| !matches!(is_wrong, Ok(false))) {
        Some((file, _)) => Err(Handover::Setup(format!("{} has an error in its declarations", file.path(db)))),
        None => Ok(()),
    }
}

type Refusals = Vec<(File, Refusal)>;

/// Stops at the first refusal, unless it `finds_all`.
fn compile_all(
    pool: &ThreadPool,
    db: &Database,
    files: &[File],
    settings: &Settings,
    finds_all: bool,
) -> Result<Result<Vec<Compiled>, Refusals>> {
    let has_failed = AtomicBool::new(false);
    let results = jobs::map(pool, db, files, |db, &file| {
        let is_idle = has_failed.load(Ordering::Relaxed) && !finds_all;
        let result = if is_idle { Ok(Compiled::default()) } else { jvouch_codegen::compile(db, file, settings) };
        result.inspect_err(|_| has_failed.store(true, Ordering::Relaxed))
    });
    let (mut compiled, mut refusals) = (Vec::new(), Vec::new());
    for (&file, result) in files.iter().zip(results) {
        match result {
            Ok(Ok(result)) => compiled.push(result),
            Ok(Err(refusal)) => refusals.push((file, refusal)),
            Err(Interruption::Panic(reason)) if !finds_all => {
                refusals
                    .push((file, Refusal { line: 0, reason: format!("internal error: {reason}"), is_error: false }));
            }
            Err(interruption) => return Err(interruption.into()),
        }
    }
    refusals.sort_by_key(|(file, _)| file.path(db));
    Ok(if refusals.is_empty() { Ok(compiled) } else { Err(refusals) })
}

fn collect(
    job: Job,
    db: &Database,
    settings: &Settings,
    mut compiled: HashMap<Utf8PathBuf, Compiled>,
) -> Result<Generated, Handover> {
    let (mut generated, mut warnings) = (Generated::default(), Vec::new());
    for &file in semantics::source_files(db) {
        let Some((path, result)) = compiled.remove_entry(file.path(db)) else { continue };
        if result.has_native_methods && job.options.javac.value("-h").is_some() {
            return Err(Handover::Setup("only javac writes the headers of native methods".into()));
        }
        generated.classes.extend(result.classes.into_iter().map(|class| (path.clone(), class)));
        warnings.extend(result.warnings.into_iter().map(|warning| (file, warning)));
    }
    if let Some(name) = generated.classes.iter().map(|(_, class)| class.name).duplicates().next() {
        return Err(Handover::Setup(format!("two classes have the name {name}")));
    }
    generated.finished.messages = messages::warnings(db, job.options, settings.target, &warnings);
    Ok(generated)
}

impl Generated {
    /// Writes each class file whole: into `folder`, or with none beside its source.
    pub fn write(&self, folder: Option<&Utf8Path>, pool: &ThreadPool) -> Result<()> {
        let write = |(source, class): &(Utf8PathBuf, ClassFile)| {
            let relative = Utf8PathBuf::from(format!("{}.class", class.name));
            let beside = || source.with_file_name(relative.file_name().unwrap_or_default());
            files::write_whole(&folder.map_or_else(beside, |it| it.join(&relative)), &class.bytes)
        };
        pool.install(|| self.classes.par_iter().try_for_each(write))
    }

    /// Writes the output of a build that has nothing to prove, and the folders that javac would have made.
    pub fn publish(&self, options: &Options, pool: &ThreadPool) -> Result<()> {
        let folders = ["-d", "-s", "-h"].into_iter().filter_map(|it| options.javac.value(it)).map(Utf8Path::new);
        for folder in folders.filter(|_| self.finished.status == Status::Accepted) {
            std::fs::create_dir_all(folder).map_err(Error::cannot("create", folder))?;
        }
        self.write(options.output(), pool)
    }
}
