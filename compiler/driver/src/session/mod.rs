//! A compilation that is kept warm between checks.
//!
//! A [`Session`] owns the inputs. A [`Snapshot`] of it checks on any thread, and any change to the session cancels
//! the snapshots that were taken before it and waits until they are dropped.

mod check;
mod convert;
mod faults;
pub(crate) mod jobs;
pub(crate) mod passes;
mod policy;
mod standing;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

use camino::{Utf8Path, Utf8PathBuf};
use jvouch_prove::{Cache, Cancel, Solvers};
use jvouch_semantics::model::ClassId;
use jvouch_semantics::{Database, File, FileRole, NewFile, Text};
use rayon::ThreadPool;

use crate::files::{self, Stamp};
use crate::inputs::{self, Input, Inputs, MODULE_INFO};
use crate::libraries::Libraries;
use crate::processors::{Altered, Processing};
use crate::{Options, Report, Result};
pub use check::{Cancelled, Depth, Progress, Request};
pub use convert::Converter;
pub(crate) use policy::drop_consequences;

pub struct Session {
    db: Database,
    shared: Arc<Shared>,
    pub(crate) inputs: Inputs,
    pub(crate) libraries: Libraries,
    library_stamps: Option<Vec<(Utf8PathBuf, Option<Stamp>)>>,
    /// Text that an editor has not saved, by absolute path.
    unsaved: BTreeMap<Utf8PathBuf, Text>,
    /// The files of the source path that are compiled too.
    promoted: BTreeSet<Utf8PathBuf>,
    canceller: Canceller,
    processing: Processing,
}

/// What a session and its snapshots have in common.
struct Shared {
    options: Options,
    pool: Arc<ThreadPool>,
    solvers: Solvers,
    cache: Option<Cache>,
    verdicts: passes::Verdicts,
}

/// The state of a session at one moment.
#[derive(Clone)]
pub struct Snapshot {
    db: Database,
    shared: Arc<Shared>,
    cancel: Cancel,
    /// The sources and sidecars with bytes that their encoding does not have.
    garbled: Vec<Utf8PathBuf>,
    with_unread_sidecar: Vec<Utf8PathBuf>,
    /// The sources whose bodies javac does not look at, under `-implicit:none`.
    uncompiled: BTreeSet<Utf8PathBuf>,
}

/// What a refresh found changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refreshed {
    pub files: bool,
    pub libraries: bool,
}

/// Cancels a session's present checks from another thread.
#[derive(Clone, Default)]
pub struct Canceller(Arc<Mutex<Cancel>>);

impl Canceller {
    pub fn cancel(&self) {
        std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner)).cancel();
    }

    fn token(&self) -> Cancel {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Session {
    /// Reads the sources and opens the class path.
    pub fn open(options: Options) -> Result<Session> {
        let pool = jobs::thread_pool(options.jobs())?;
        let (inputs, libraries) = Session::read(&options, &pool)?;
        Session::assemble(options, pool, inputs, libraries)
    }

    pub(crate) fn read(options: &Options, pool: &ThreadPool) -> Result<(Inputs, Libraries)> {
        let (named, none) = (inputs::named_sources(options)?, Inputs::default());
        let open = || Libraries::open(options, options.class_path_options(&named)?);
        let (inputs, libraries) = pool.join(|| Inputs::scan(options, &named, &none), open);
        let (inputs, libraries) = (inputs?, libraries?);
        Ok((inputs.with_source_path(options, &libraries.class_path, &none)?, libraries))
    }

    /// As [`Session::open`], for a session that will be refreshed.
    pub fn open_for_edits(options: Options) -> Result<Session> {
        let mut session = Session::open(options)?;
        session.library_stamps = Some(session.libraries.stamps(&session.shared.options));
        Ok(session)
    }

    pub(crate) fn assemble(
        options: Options,
        pool: Arc<ThreadPool>,
        inputs: Inputs,
        libraries: Libraries,
    ) -> Result<Session> {
        let db = Database::new(libraries.class_path.clone(), options.semantic(&libraries.class_path)?);
        let cache = Cache::default_directory().filter(|_| !options.run.no_cache).map(|folder| Cache::at(&folder));
        let solvers = Solvers::of(options.run.solver.clone(), options.jobs());
        let shared = Shared { solvers, options, pool, cache, verdicts: <_>::default() };
        let processing = Processing::new(&shared.options, &libraries.class_path, false);
        let mut session = Session {
            db,
            shared: Arc::new(shared),
            inputs,
            libraries,
            library_stamps: None,
            unsaved: BTreeMap::new(),
            promoted: BTreeSet::new(),
            canceller: Canceller::default(),
            processing,
        };
        session.db.set_shipped(session.libraries.shipped(&session.shared.options));
        session.update_files();
        Ok(session)
    }

    pub fn options(&self) -> &Options {
        &self.shared.options
    }

    pub fn db(&self) -> &Database {
        &self.db
    }

    pub(crate) fn pool(&self) -> &ThreadPool {
        &self.shared.pool
    }

    pub(crate) fn first_garbled(&self) -> Option<Utf8PathBuf> {
        self.inputs.sources.iter().find(|(_, input)| input.garbled).map(|(path, _)| path.clone())
    }

    pub fn canceller(&self) -> Canceller {
        self.canceller.clone()
    }

    /// The source or sidecar at a path, however the path is spelled.
    pub fn file(&self, path: &Utf8Path) -> Option<File> {
        let wanted = files::absolute(path);
        let is_wanted = |known: &Utf8Path| known.file_name() == wanted.file_name() && files::absolute(known) == wanted;
        jvouch_semantics::all_files(&self.db).iter().copied().find(|file| is_wanted(file.path(&self.db)))
    }

    /// Catches up with the disk: added, removed and edited files, and rebuilt dependencies.
    pub fn refresh(&mut self) -> Result<Refreshed> {
        self.canceller.cancel();
        let options = &self.shared.options;
        let named = inputs::named_sources(options)?;
        let inputs = self.shared.pool.install(|| Inputs::scan(options, &named, &self.inputs))?;
        let search = options.class_path_options(&named)?;
        let stamps = Some(self.libraries.stamps(options));
        let rebuilt = stamps != self.library_stamps || search != *self.libraries.class_path.options();
        if rebuilt {
            self.libraries = self.shared.pool.install(|| Libraries::open(options, search))?;
            self.library_stamps = stamps;
            self.processing = Processing::new(options, &self.libraries.class_path, self.processing.starts_javac);
            self.db.set_class_path(self.libraries.class_path.clone());
            self.db.set_options(options.semantic(&self.libraries.class_path)?);
            self.db.set_shipped(self.libraries.shipped(options));
        }
        let inputs = inputs.with_source_path(options, &self.libraries.class_path, &self.inputs)?;
        let files = !inputs.stamps().eq(self.inputs.stamps());
        if files {
            self.processing.altered.clear();
            self.promoted.clear();
        }
        // Like a rebuilt library, a new setting of Lombok's changes the classes of sources that nobody has touched.
        let stamps = |inputs: &Inputs| Vec::from_iter(inputs.lombok_configs.values().map(|it| it.stamp));
        let libraries = rebuilt || stamps(&inputs) != stamps(&self.inputs);
        self.inputs = inputs;
        self.update_files();
        Ok(Refreshed { files, libraries })
    }

    /// Lets an editor's text stand for a file, which need not exist yet. `None` goes back to the disk.
    pub fn set_unsaved(&mut self, path: &Utf8Path, text: Option<String>) {
        match text {
            Some(text) => self.unsaved.insert(files::absolute(path), text.into()),
            None => self.unsaved.remove(&files::absolute(path)),
        };
        self.update_files();
    }

    /// Lets these texts, and no others, stand for their files.
    pub(crate) fn replace_unsaved(&mut self, texts: &BTreeMap<Utf8PathBuf, String>) {
        self.unsaved = texts.iter().map(|(path, text)| (files::absolute(path), text.as_str().into())).collect();
        self.update_files();
    }

    /// Changes which code lowering takes to be specified, whatever the options say.
    pub(crate) fn set_verify(&mut self, verify: jvouch_semantics::Verify) {
        self.db.set_options(jvouch_semantics::Options { verify, ..jvouch_semantics::options(&self.db).clone() });
    }

    pub fn snapshot(&self) -> Snapshot {
        let files = self.inputs.sources.iter().chain(&self.inputs.sidecars);
        let garbled = files.filter(|(_, input)| input.garbled).map(|(path, _)| path.clone());
        let (db, shared) = (self.db.clone(), self.shared.clone());
        let with_unread_sidecar = self.inputs.with_unread_sidecar.clone();
        let uncompiled =
            self.promoted.iter().filter(|_| self.options().compiles_named_sources_only()).cloned().collect();
        let cancel = self.canceller.token();
        Snapshot { db, shared, cancel, garbled: garbled.collect(), with_unread_sidecar, uncompiled }
    }

    /// Checks the sources, and the files of the source path that they turn out to need. Those are proved even under
    /// `-implicit:none`, since their contracts bind the sources and their promises are relied on.
    pub fn check(&mut self, request: &Request) -> Result<Report, Cancelled> {
        loop {
            let report = self.snapshot().check(request)?;
            let needed: Vec<_> = self.db.implicit_sources().iter().map(|file| file.path(&self.db).clone()).collect();
            if !self.promote(needed) {
                return Ok(report);
            }
        }
    }

    /// Makes sources of files on the source path, and says whether any was not one before.
    pub(crate) fn promote(&mut self, paths: impl IntoIterator<Item = Utf8PathBuf>) -> bool {
        let before = self.promoted.len();
        self.promoted.extend(paths);
        let grown = self.promoted.len() > before;
        if grown {
            self.update_files();
        }
        grown
    }

    /// From now on, Lombok counts only if javac will run it.
    pub(crate) fn follow_javac(&mut self) {
        self.processing = Processing::new(&self.shared.options, &self.libraries.class_path, true);
        self.update_files();
    }

    /// Notes the classes that annotation processors have changed.
    pub(crate) fn set_altered(&mut self, altered: Altered) {
        self.processing.altered = altered;
        self.update_files();
    }

    /// Replaces the sources that annotation processors have generated.
    pub(crate) fn set_generated(&mut self, generated: crate::inputs::Files) {
        self.inputs.generated = generated;
        self.update_files();
    }

    /// Unsaved text that is not on disk yet: a source, or a sidecar under the spec path.
    fn new_file(&self, path: Utf8PathBuf, text: Text) -> Option<NewFile> {
        if path.extension() != Some("jml") {
            return (path.extension() == Some("java")).then(|| NewFile::source(path, text));
        }
        let mut roots = self.options().project.spec_path.iter();
        let (root, below) = roots.find_map(|root| Some((root, path.strip_prefix(files::absolute(root)).ok()?)))?;
        let role = FileRole::Sidecar(ClassId::named(below.with_extension("").as_str()));
        Some(NewFile { path: root.join(below), role, text })
    }

    fn update_files(&mut self) {
        self.canceller.cancel();
        let mut unsaved = self.unsaved.clone();
        let mut file = |path: &Utf8PathBuf, role, input: &Input| {
            let edited = if unsaved.is_empty() { None } else { unsaved.remove(&files::absolute(path)) };
            NewFile { path: path.clone(), role, text: edited.unwrap_or_else(|| input.text.clone()) }
        };
        let inputs = &self.inputs;
        let mut all = Vec::new();
        all.extend(
            inputs.sources.iter().chain(&inputs.generated).map(|(path, input)| file(path, FileRole::Source, input)),
        );
        let is_stale = |input: &Input| inputs.generated.values().any(|generated| generated.class == input.class);
        for (path, input) in inputs.source_path.iter().filter(|(_, input)| !is_stale(input)) {
            let on_path = FileRole::SourcePath(ClassId::named(&input.class));
            let is_compiled = self.promoted.contains(path) || input.class == MODULE_INFO;
            all.push(file(path, if is_compiled { FileRole::Source } else { on_path }, input));
        }
        for (path, input) in &inputs.sidecars {
            all.push(file(path, FileRole::Sidecar(ClassId::named(&input.class)), input));
        }
        all.extend(unsaved.into_iter().filter_map(|(path, text)| self.new_file(path, text)));
        all.extend(self.libraries.sidecars.iter().cloned().chain(self.libraries.module_in_output()));
        self.db.set_processors(self.processing.processors(&all, &inputs.lombok_configs));
        self.db.set_files(all);
    }
}

impl Snapshot {
    pub fn db(&self) -> &Database {
        &self.db
    }

    pub fn options(&self) -> &Options {
        &self.shared.options
    }

    pub(crate) fn pool(&self) -> &ThreadPool {
        &self.shared.pool
    }

    pub(crate) fn verdicts(&self) -> &passes::Verdicts {
        &self.shared.verdicts
    }

    pub fn solvers(&self) -> &Solvers {
        &self.shared.solvers
    }

    /// The prover's options, with this session's cache and this snapshot's cancellation.
    pub fn prover_options(&self) -> jvouch_prove::Options {
        let (cache, cancel, seed) = (self.shared.cache.clone(), self.cancel.clone(), self.options().run.solver_seed);
        jvouch_prove::Options { cache, cancel, seed, cross_check: self.options().run.cross_check, ..Default::default() }
    }

    /// Runs a job for each item on the session's threads, which have large stacks.
    pub fn map<I: Sync, O: Send + Sync>(
        &self,
        items: &[I],
        job: impl Fn(&Database, &I) -> O + Sync,
    ) -> Vec<Result<O, jobs::Interruption>> {
        let cancel = &self.cancel;
        let results =
            jobs::map(&self.shared.pool, &self.db, items, |db, item| (!cancel.is_cancelled()).then(|| job(db, item)));
        results.into_iter().map(|result| result?.ok_or(jobs::Interruption::Cancelled)).collect()
    }

    /// As [`Snapshot::map`], where any job without a result is a fault of the whole.
    pub fn try_map<I: Sync, O: Send + Sync>(
        &self,
        items: &[I],
        job: impl Fn(&Database, &I) -> O + Sync,
    ) -> Result<Vec<O>> {
        self.map(items, job).into_iter().map(|result| result.map_err(Into::into)).collect()
    }
}
