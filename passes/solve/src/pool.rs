//! The pool of workers, which start when they are first needed.

use std::io::{self, ErrorKind, Read};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use crate::process::{Process, Stream};
use crate::protocol::{self, FORGET, PRINTED, RUN, UNAVAILABLE};
use crate::{Error, Solver, external, library, worker};

pub(crate) const CANCEL_POLL: Duration = Duration::from_millis(10);
/// A time limit that only ends a solver which has stopped counting its steps. Normal budgets count steps.
pub(crate) const STALL_LIMIT: Duration = Duration::from_secs(60);

/// Stops the proofs that were given a clone of it.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

struct Worker(Process);

impl Worker {
    fn start(solver: &Solver) -> Result<Worker, Error> {
        let spawned = match solver {
            Solver::Cvc5 => worker::spawn(),
            Solver::Command { program, arguments } => external::spawn(program, arguments),
        };
        spawned.map(Worker).map_err(|error| Error::Unavailable(error.to_string()))
    }

    fn stop(&mut self) -> String {
        let _already_dead = self.0.child.kill();
        self.0.child.wait().map_or_else(|error| error.to_string(), |status| status.to_string())
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.stop();
    }
}

#[derive(Default)]
struct Workers {
    idle: Vec<Worker>,
    busy: usize,
}

/// At most `jobs` solver processes, which end when this is dropped.
pub struct Solvers {
    solver: Solver,
    identity: OnceLock<String>,
    jobs: usize,
    workers: Mutex<Workers>,
    returned: Condvar,
}

impl Solvers {
    /// A pool of the default solver.
    pub fn new(jobs: usize) -> Solvers {
        Solvers::of(Solver::default(), jobs)
    }

    pub fn of(solver: Solver, jobs: usize) -> Solvers {
        let (identity, workers, returned) = Default::default();
        Solvers { solver, identity, jobs: jobs.max(1), workers, returned }
    }

    pub fn solver(&self) -> &Solver {
        &self.solver
    }

    /// Identifies the solver and its version. An external command is started to ask it, so one that does not work fails
    /// here.
    pub fn identity(&self, cancel: &Cancel) -> Result<&str, Error> {
        if let Some(known) = self.identity.get() {
            return Ok(known);
        }
        let identity = match &self.solver {
            Solver::Cvc5 => library::library_identity(),
            command => format!("{command:?} {}", self.session(cancel)?.run("(get-info :version)")?),
        };
        Ok(self.identity.get_or_init(|| identity))
    }

    fn lock(&self) -> MutexGuard<'_, Workers> {
        self.workers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A fresh solver. Waits while all workers are busy, so a thread must hold only one session at a time.
    pub fn session(&self, cancel: &Cancel) -> Result<Session<'_>, Error> {
        let waited = self.returned.wait_while(self.lock(), |workers| workers.busy >= self.jobs);
        let mut workers = waited.unwrap_or_else(PoisonError::into_inner);
        workers.busy += 1;
        let worker = workers.idle.pop();
        let mut session = Session { pool: self, was_idle: worker.is_some(), worker, cancel: cancel.clone() };
        drop(workers);
        if session.worker.is_none() {
            session.worker = Some(Worker::start(&self.solver)?);
        }
        Ok(session)
    }
}

/// A conversation with one solver. After an error it is over.
pub struct Session<'a> {
    pool: &'a Solvers,
    worker: Option<Worker>,
    /// Whether the worker has not answered since it was idle in the pool, where it may have been killed.
    was_idle: bool,
    cancel: Cancel,
}

impl Session<'_> {
    /// Runs SMT-LIB commands, and returns what they print.
    pub fn run(&mut self, script: &str) -> Result<String, Error> {
        if self.cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let mut worker = self.worker.take().ok_or_else(|| Error::Died("in an earlier query".into()))?;
        let was_idle = std::mem::take(&mut self.was_idle);
        let answer = Answer { stream: &worker.0.stream, cancel: &self.cancel, since: Instant::now() };
        let is_ours = self.pool.solver == Solver::Cvc5;
        let reply = if is_ours {
            protocol::send(&worker.0.stream, RUN, script).and_then(|()| protocol::receive(answer))
        } else {
            external::send(&worker.0.stream, script).and_then(|()| external::receive(answer))
        };
        match reply {
            Ok((PRINTED, printed)) => {
                self.worker = Some(worker);
                Ok(printed)
            }
            Ok((UNAVAILABLE, reason)) => Err(Error::Unavailable(reason)),
            Ok((_, reason)) if is_ours => Err(Error::Refused(reason)),
            Ok((_, reason)) => Err(Error::Unfit(reason)),
            Err(_) if self.cancel.is_cancelled() => Err(Error::Cancelled),
            Err(error) if error.kind() == ErrorKind::TimedOut => Err(Error::Stalled),
            Err(_) if was_idle => {
                self.worker = Some(Worker::start(&self.pool.solver)?);
                self.run(script)
            }
            Err(_) => Err(Error::Died(worker.stop())),
        }
    }

    #[cfg(test)]
    pub(crate) fn kill_worker(&mut self) {
        self.worker.as_mut().map(Worker::stop);
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        let reusable = self.worker.take().filter(|worker| match self.pool.solver {
            Solver::Cvc5 => protocol::send(&worker.0.stream, FORGET, "").is_ok(),
            Solver::Command { .. } => external::forget(&worker.0.stream).is_ok(),
        });
        let mut workers = self.pool.lock();
        workers.idle.extend(reusable);
        workers.busy -= 1;
        self.pool.returned.notify_one();
    }
}

/// Reads from a worker for as long as its answer is wanted.
struct Answer<'a> {
    stream: &'a Stream,
    cancel: &'a Cancel,
    since: Instant,
}

impl Read for Answer<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.cancel.is_cancelled() && self.since.elapsed() < STALL_LIMIT {
            match self.stream.read(buffer) {
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {}
                result => return result,
            }
        }
        Err(ErrorKind::TimedOut.into())
    }
}
