//! One compilation, and the thread that checks it.

use camino::{Utf8Path, Utf8PathBuf};
use crossbeam_channel::{Sender, unbounded};
use jvouch_driver::{Cancelled, Depth, Error, Report, Request, Result, STACK_BYTES, Session, Snapshot, Status};
use jvouch_semantics::{File, FileRole};

use crate::setup::Setup;

pub struct Project {
    pub setup: Setup,
    pub session: Session,
    /// Names the present state of the inputs, among all projects.
    pub revision: u64,
    /// The present state has not been sent to be checked.
    pub is_dirty: bool,
    jobs: Sender<Job>,
}

struct Job {
    snapshot: Snapshot,
    revision: u64,
    edited: Option<File>,
}

/// What a check has found so far.
pub struct Checked {
    pub revision: u64,
    pub extent: Extent,
    pub report: Report,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Extent {
    /// A file with faults that need no solver, whose proofs are still to come.
    Types(Utf8PathBuf),
    File(Utf8PathBuf),
    Project,
}

/// Starts a thread with a stack that is deep enough to check on.
pub fn spawn(work: impl FnOnce() + Send + 'static) -> Result<()> {
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work);
    thread.map(drop).map_err(|error| Error::system(format!("cannot start a thread: {error}")))
}

impl Project {
    pub fn open(setup: Setup, results: Sender<Checked>) -> Result<Project> {
        let session = Session::open_for_edits(setup.options()?)?;
        let (jobs, queue) = unbounded::<Job>();
        spawn(move || queue.iter().for_each(|job| _ = job.run(&results)))?;
        Ok(Project { setup, session, revision: 0, is_dirty: true, jobs })
    }

    /// The file that the user is typing in gets its answer first.
    pub fn start_check(&mut self, revision: u64, edited: Option<&Utf8Path>) {
        (self.revision, self.is_dirty) = (revision, false);
        let is_source = |file: &File| file.role(self.session.db()) == FileRole::Source;
        let edited = edited.and_then(|path| self.session.file(path)).filter(is_source);
        self.session.canceller().cancel();
        let _ = self.jobs.send(Job { snapshot: self.session.snapshot(), revision, edited });
    }
}

impl Drop for Project {
    fn drop(&mut self) {
        self.session.canceller().cancel();
    }
}

impl Job {
    fn run(&self, results: &Sender<Checked>) -> Result<(), Cancelled> {
        let send = |extent, report| _ = results.send(Checked { revision: self.revision, extent, report });
        if let Some(file) = self.edited {
            let path = file.path(self.snapshot.db());
            let check = |depth| self.snapshot.check(&Request { depth, only: Some(&[file]), ..Request::default() });
            let typed = check(Depth::Types)?;
            if typed.status() != Status::Accepted {
                send(Extent::Types(path.clone()), typed);
            }
            send(Extent::File(path.clone()), check(Depth::Everything)?);
        }
        send(Extent::Project, self.snapshot.check(&Request { lists_all: true, ..Request::default() })?);
        Ok(())
    }
}
