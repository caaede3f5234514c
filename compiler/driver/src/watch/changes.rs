//! The file system's events. Each cancels the work under way, and says only that it is time to look.

use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use camino::{Utf8Path, Utf8PathBuf};
use notify::{RecursiveMode, Watcher};

use crate::{Canceller, Error, Options, Result, Session, files};

/// An editor's save is a burst of events; this much silence ends one.
const QUIET: Duration = Duration::from_millis(5);
/// How often to look without an event, since a folder that was deleted and made again sends none.
const POLL: Duration = Duration::from_secs(2);

pub(super) struct Changes {
    events: Receiver<()>,
    pending: std::cell::Cell<bool>,
    canceller: Arc<Mutex<Canceller>>,
    _watcher: notify::RecommendedWatcher,
}

impl Changes {
    pub fn listen(options: &Options, output: &Utf8Path) -> Result<Changes> {
        let (sender, events) = channel();
        let canceller = Arc::new(Mutex::new(Canceller::default()));
        let (output, shared) = (files::absolute(output), canceller.clone());
        let on_event = move |event: notify::Result<notify::Event>| {
            if event.is_ok_and(|event| matters(&event, &output)) {
                let _ = sender.send(());
                shared.lock().unwrap_or_else(PoisonError::into_inner).cancel();
            }
        };
        let mut watcher =
            notify::recommended_watcher(on_event).map_err(Error::cannot("watch", "the sources".into()))?;
        if let Some(missing) = options.javac.sources.iter().find(|source| !source.exists()) {
            return Err(Error::usage(format!("file not found: {missing}")));
        }
        for (folder, mode) in watched_folders(options).into_iter().filter(|(folder, _)| folder.is_dir()) {
            watcher.watch(folder.as_std_path(), mode).map_err(Error::cannot("watch", &folder))?;
        }
        Ok(Changes { events, pending: false.into(), canceller, _watcher: watcher })
    }

    /// Lets events cancel the checks of this session, in place of the one before.
    pub fn interrupt(&self, session: &Session) {
        *self.canceller.lock().unwrap_or_else(PoisonError::into_inner) = session.canceller();
    }

    pub fn is_pending(&self) -> bool {
        self.pending.set(self.pending.get() || self.events.try_recv().is_ok());
        self.pending.get()
    }

    pub fn wait(&self) {
        if self.pending.take() || self.events.recv_timeout(POLL).is_ok() {
            let start = Instant::now();
            while self.events.recv_timeout(QUIET).is_ok() && start.elapsed() < POLL {}
        }
    }
}

/// A file is watched through its folder, since editors and build tools replace it by renaming.
fn watched_folders(options: &Options) -> BTreeMap<Utf8PathBuf, RecursiveMode> {
    let (javac, project) = (&options.javac, &options.project);
    let mut paths =
        [&javac.sources[..], &project.spec_path, &javac.paths("--source-path"), &javac.paths("--module-path")].concat();
    paths.extend(options.class_path().into_iter().filter(|entry| entry != "."));
    paths.extend(options.config.iter().chain(&project.baseline).cloned());
    let (folders, single): (Vec<_>, Vec<_>) =
        paths.iter().map(|path| files::absolute(path)).partition(|it| it.is_dir());
    let parents = single.iter().filter_map(|file| Some((file.parent()?.to_owned(), RecursiveMode::NonRecursive)));
    parents.chain(folders.into_iter().map(|folder| (folder, RecursiveMode::Recursive))).collect()
}

fn matters(event: &notify::Event, output: &Utf8Path) -> bool {
    let is_input = |path: &std::path::PathBuf| match path.extension().and_then(|extension| extension.to_str()) {
        Some("java" | "jml" | "jar" | "jmod" | "toml" | "config") => true,
        Some("class" | "json") => !path.starts_with(output),
        Some(_) => false,
        None => !path.starts_with(output) && (path.is_dir() || event.kind.is_remove()),
    };
    !event.kind.is_access() && (event.need_rescan() || event.paths.iter().any(is_input))
}
