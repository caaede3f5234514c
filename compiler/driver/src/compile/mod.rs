//! A compile: the class files come from the code generator or from javac, and are published only if all is proved.

mod altered;
mod checks;
mod class_archive;
mod incremental;
mod javac;
mod native;
mod publish;
mod staging;
mod warm;

use camino::Utf8PathBuf;
use jvouch_semantics as semantics;
use jvouch_syntax::{Parse, ParseOptions};
use rayon::prelude::*;

use crate::Scratch;
use crate::contracts::TopLevel;
use crate::inputs::{self, Files, Inputs};
use crate::libraries::Libraries;
use crate::options::javac_arguments::join_path;
use crate::options::{Format, JavacArguments, Verify};
use crate::session::{self, Depth, Progress, Request};
use crate::shipped;
use crate::{Error, Options, Report, Result, Session, Status, contracts, erase};
pub(crate) use checks::Checked;
use checks::Checks;
use class_archive::ClassArchive;
pub(crate) use incremental::Builder;
use javac::{Finished, Running};
use native::{Generator, Job};
use staging::Staging;

/// Does what `jvouch` with no subcommand does.
pub fn compile(options: Options, progress: Option<&dyn Progress>) -> Result<Report> {
    let mut report = Report::default();
    let pool = session::jobs::thread_pool(options.jobs())?;
    let (inputs, libraries) = report.timed("reading", || Session::read(&options, &pool))?;
    let arguments = javac_arguments(&options, &inputs);
    let source_bytes = inputs.sources.values().map(|input| input.text.as_str().len()).sum();
    let has_specs = report.timed("finding specs", || pool.install(|| involves_specs(&options, &inputs, &libraries)));
    let mut generator = Generator::default();
    let job = Job { options: &options, inputs: &inputs, libraries: &libraries, pool: &pool, only: None };
    let generated = generator.attempt(job, &mut report)?;
    if generated.is_some() && !has_specs {
        // The process is about to end, which frees a large database far sooner than dropping it would.
        std::mem::forget(generator);
    } else {
        drop(generator);
    }
    if !has_specs && let Some(generated) = generated {
        report.timed("publishing", || generated.publish(&options, &pool))?;
        report.append(generated.finished.into_report());
    } else if !has_specs {
        drop((pool, inputs, libraries));
        let scratch = Scratch::new()?;
        let javac = Running::start(&options, &arguments, source_bytes, &scratch, options.run.format != Format::Text)?;
        let finished = report.timed("javac", || javac.finish())?;
        report.append(finished.into_report());
    } else {
        let mut session = Session::assemble(options.clone(), pool, inputs, libraries)?;
        session.follow_javac();
        let uses_javac = generated.is_none();
        let (staging, finish): (_, Box<dyn FnOnce() -> _>) = match generated {
            Some(generated) => (stage_generated(&session, &generated)?, Box::new(|| Ok(generated.finished))),
            None => {
                progress.inspect(|it| it.start("erasing", 1));
                let staging = report.timed("erasing", || stage(&session, arguments, true))?;
                let javac = Running::start(&options, &staging.arguments, source_bytes, &staging.scratch, true)?;
                (staging, Box::new(|| javac.finish()))
            }
        };
        let request = Request { depth: Depth::Proofs, progress, ..Request::default() };
        let earlier = std::mem::take(&mut report);
        report = prove_beside(&mut session, &staging, &request, None, finish)?;
        report.phases.splice(..0, earlier.phases);
        report.backend = earlier.backend;
        if report.status() == Status::Accepted {
            progress.inspect(|it| it.start("publishing", 1));
            report.timed("publishing", || publish::publish(&session, &staging, <_>::default()))?;
            // A cache that cannot be written costs only speed.
            let _ =
                ClassArchive::of(&options).filter(|_| uses_javac).map(|archive| archive.create_if_missing(&options));
        }
        // The process is about to end, which frees a large database far sooner than dropping it would.
        std::mem::forget(session);
    }
    report.write_baseline(&options.run);
    Ok(report)
}

impl Finished {
    fn into_report(self) -> Report {
        Report { fault: self.status, output: self.output, javac_messages: self.messages, ..Report::default() }
    }
}

/// The user's arguments with folders and wildcards expanded, since javac expands neither in an argument file.
fn javac_arguments(options: &Options, inputs: &Inputs) -> JavacArguments {
    let mut arguments = options.javac.clone();
    arguments.sources = inputs.sources.keys().cloned().collect();
    // Its files are among the sources now, and javac would find them again without their erasure.
    arguments.remove("--module");
    if arguments.value("--class-path").is_some_and(|path| path.contains('*')) {
        // A wildcard that matches nothing must not become the empty path, which is the working folder.
        let entries = Some(options.class_path()).filter(|entries| !entries.is_empty());
        entries.into_iter().for_each(|entries| arguments.set("--class-path", &join_path(entries)));
    }
    arguments
}

/// If not, there is nothing to erase, prove or ship, and javac can simply be left to it.
fn involves_specs(options: &Options, inputs: &Inputs, libraries: &Libraries) -> bool {
    let parse_options = ParseOptions { spec_comments: options.reads_specs() };
    let has_specs = |input: &&inputs::Input| erase::parse_if_specified(input.text.as_str(), parse_options).is_some();
    !inputs.sources.is_empty()
        && (matches!(options.verify(), Verify::All | Verify::Null)
            || options.run.record_runs.is_some()
            || !inputs.sidecars.is_empty()
            || !inputs.with_unread_sidecar.is_empty()
            || !libraries.contracts.is_empty()
            || options.output().is_some_and(|output| output.join(shipped::FOLDER).is_dir())
            || inputs.sources.values().collect::<Vec<_>>().par_iter().any(has_specs)
            || specified_on_source_path(options, inputs, libraries).any(|_| true))
}

/// Reads the files afresh, since the database takes a file that it has read to be a part of the build.
fn specified_on_source_path<'a>(
    options: &Options,
    inputs: &'a Inputs,
    libraries: &'a Libraries,
) -> impl ParallelIterator<Item = (&'a Utf8PathBuf, Parse)> {
    let (encoding, spec_comments) = (options.encoding().ok(), options.reads_specs());
    inputs.source_path.iter().collect::<Vec<_>>().into_par_iter().filter_map(move |(path, input)| {
        let text = inputs::read_afresh(&libraries.class_path, path, input, encoding?);
        Some((path, erase::parse_if_specified(&text, ParseOptions { spec_comments })?))
    })
}

fn may_run_processors(session: &Session) -> bool {
    finds_processors(session.options(), &session.libraries)
}

fn finds_processors(options: &Options, libraries: &Libraries) -> bool {
    let javac = &options.javac;
    let named = ["-processor", "--processor-path", "--processor-module-path"];
    let named = named.iter().any(|it| javac.value(it).is_some_and(|value| !value.is_empty()));
    let on_class_path = || {
        let services = libraries.class_path.resources_in("META-INF/services").unwrap_or_default();
        services.iter().any(|service| service.name.ends_with("/javax.annotation.processing.Processor"))
    };
    javac.suffix("-proc:") != Some("none") && (named || on_class_path())
}

/// Puts the generator's class files where javac's would wait for the verdict.
fn stage_generated(session: &Session, generated: &native::Generated) -> Result<Staging> {
    let staging = Staging::new(session.options().javac.clone())?;
    generated.write(Some(staging.classes()), session.pool())?;
    Ok(staging)
}

/// Sets javac up to compile `arguments.sources` without their inline clauses, and to write nothing that counts.
/// With `builds_on_output`, javac sees the earlier classes of a module, as it does when it writes to `-d` itself.
fn stage(session: &Session, arguments: JavacArguments, builds_on_output: bool) -> Result<Staging> {
    let checks = match &session.options().run.record_runs {
        Some(folder) => Some(Checks::record(session, folder)?),
        None if session.options().project.runtime_checks => Some(Checks::weave(session, jvouch_runtime::Doubt::Admit)?),
        None => None,
    };
    stage_with(session, arguments, builds_on_output, checks)
}

fn stage_with(
    session: &Session,
    arguments: JavacArguments,
    builds_on_output: bool,
    checks: Option<Checks>,
) -> Result<Staging> {
    let (options, db) = (session.options(), session.db());
    let compiled: std::collections::HashSet<_> = arguments.sources.iter().collect();
    let sources: Vec<_> = semantics::source_files(db)
        .iter()
        .copied()
        .filter(|it| checks.is_some() || compiled.contains(it.path(db)))
        .collect();
    let snapshot = session.snapshot();
    snapshot.try_map(semantics::source_files(db), |db, &file| semantics::load(db, file))?;
    let erased = snapshot.try_map(&sources, |db, &file| {
        let text = checks.as_ref().map_or_else(|| erase::erased_text(db, file), |checks| checks.text(file));
        Some((file.path(db).clone(), text?))
    })?;
    let (inputs, libraries) = (&session.inputs, &session.libraries);
    let on_path: Vec<_> = session.pool().install(|| {
        let inline = specified_on_source_path(options, inputs, libraries).filter(|(_, parse)| parse.has_inline_specs);
        inline.map(|(path, parse)| (path.clone(), jvouch_syntax::erase(&parse.root(), |_| false))).collect()
    });

    let copies_on_source_path =
        !on_path.is_empty() || erased.iter().flatten().any(|(path, _)| !compiled.contains(path));
    let mut staging = Staging::new(arguments)?;
    if builds_on_output && libraries.has_compiled_modules() {
        staging.seed(|_| true)?;
    } else if builds_on_output && may_run_processors(session) {
        staging.seed(|file| file.extension() != Some("class"))?;
    }
    let encoding = options.encoding()?;
    for (path, text) in on_path.iter().chain(erased.iter().flatten()) {
        staging.replace_source(path, &encoding.encode(text))?;
    }
    staging.redirect_sources(options, &libraries.class_path, copies_on_source_path);
    staging.checks = checks;
    Ok(staging)
}

/// Proves everything that a running javac compiles, and joins the two verdicts. Ours may be `known` already.
fn prove_beside(
    session: &mut Session,
    staging: &Staging,
    request: &Request,
    known: Option<Report>,
    finish_javac: impl FnOnce() -> Result<Finished>,
) -> Result<Report> {
    let check = |session: &mut Session| session.check(request).map_err(|_| session::jobs::Interruption::Cancelled);
    // Specified code may call what processors generate, so then the proofs wait for javac.
    let processors = may_run_processors(session);
    let is_judged = known.is_some();
    let early = if processors { None } else { Some(known.map_or_else(|| check(session), Ok)?) };
    let mut waiting = Report::default();
    request.progress.inspect(|it| it.start("waiting for javac", 1));
    let mut finished = waiting.timed("waiting for javac", finish_javac)?;
    finished.messages = staging.restore_paths(&finished.messages);
    let grown = adopt_javacs_sources(session, staging, processors)?;
    let mut report = early.filter(|_| !grown).map_or_else(|| check(session), Ok)?;
    if finished.status != Status::Accepted {
        session::drop_consequences(&mut report.diagnostics);
    } else if let Some(path) = session.inputs.first_changed() {
        return Err(Error::rejected(format!("{path} changed while it was being compiled")));
    } else if let Some(path) = session.first_garbled() {
        return Err(Error::rejected(format!("{path} has an unmappable character: name its encoding with -encoding")));
    } else if !is_judged {
        let class_files = publish::class_files(session.options(), staging);
        contracts::add_stale(&mut report, session, Some(&class_files), request.progress)?;
    }
    if let Some(checks) = staging.checks.as_ref().filter(|_| !session.options().javac.has_flag("-nowarn")) {
        report.diagnostics.extend(checks.skipped(session));
    }
    report.append(waiting);
    report.append(finished.into_report());
    Ok(report)
}

/// Adds the sources that javac generated or found by itself, and says whether there were any.
fn adopt_javacs_sources(session: &mut Session, staging: &Staging, processors: bool) -> Result<bool> {
    let staged = staging.staged_files();
    let mut generated = Files::new();
    for file in staged.iter().filter(|file| file.relative.extension() == Some("java")) {
        let input = inputs::read(&file.path, file.relative.with_extension("").into(), session.options().encoding()?)?;
        generated.insert(file.folder.clone().unwrap_or_default().join(&file.relative), input);
    }
    let classes = publish::class_files(session.options(), staging);
    let implicit = session.inputs.source_path.iter().filter(|(_, input)| classes.contains_key(&input.class));
    let implicit: Vec<_> = implicit.map(|(path, _)| path.clone()).collect();
    let grown = session.promote(implicit) | !generated.is_empty();
    session.set_generated(generated);
    if processors {
        let class_files = staged.iter().filter(|file| file.relative.extension() == Some("class"));
        let class_files: Vec<_> = class_files.map(|file| file.path.clone()).collect();
        session.set_altered(altered::altered_classes(session, &class_files)?);
    }

    let top_level = TopLevel::of(&session.snapshot())?;
    match classes.keys().find(|class| !processors && !class.ends_with("-info") && top_level.around(class).is_none()) {
        Some(class) => {
            Err(Error::rejected(format!("javac compiled {class}, whose source jvouch did not find: name it")))
        }
        None => Ok(grown),
    }
}
