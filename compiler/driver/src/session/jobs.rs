//! Parallel jobs over a database. A job that panics becomes an internal error, and never a proof.

use std::any::Any;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use jvouch_semantics::Database;
use rayon::ThreadPool;

use crate::{Error, Result, Status};

/// Trees, types and terms are walked by recursion. Only the pages that are touched cost memory.
pub const STACK_BYTES: usize = 512 << 20;

/// Why a job has no result.
#[derive(Clone, Debug)]
pub enum Interruption {
    Cancelled,
    Panic(String),
}

impl From<Interruption> for Error {
    fn from(interruption: Interruption) -> Error {
        match interruption {
            Interruption::Cancelled => Error::system("the build was cancelled"),
            Interruption::Panic(reason) => {
                Error { status: Status::Internal, message: format!("internal error: {reason}") }
            }
        }
    }
}

thread_local! {
    static PANIC_PLACE: Cell<Option<String>> = const { Cell::new(None) };
}

pub(crate) fn thread_pool(jobs: usize) -> Result<Arc<ThreadPool>> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).stack_size(STACK_BYTES).build();
    pool.map(Arc::new).map_err(|error| Error::system(format!("cannot start {jobs} threads: {error}")))
}

/// Leaves the telling of a panic to its diagnostic, unless `RUST_BACKTRACE` asks for more.
pub fn quiet_panics() {
    let default_hook = std::panic::take_hook();
    let verbose = std::env::var_os("RUST_BACKTRACE").is_some_and(|value| value != "0");
    std::panic::set_hook(Box::new(move |panic| {
        PANIC_PLACE.set(panic.location().map(ToString::to_string));
        if verbose {
            default_hook(panic);
        }
    }));
}

/// Runs queries, which unwind when a write cancels them.
pub fn guarded<T>(job: impl FnOnce() -> T) -> Result<T, Interruption> {
    catch_unwind(AssertUnwindSafe(job)).map_err(|payload| interruption(&*payload))
}

fn interruption(payload: &(dyn Any + Send)) -> Interruption {
    match payload.downcast_ref::<salsa::Cancelled>() {
        Some(salsa::Cancelled::PropagatedPanic) => Interruption::Panic("a query that this needs has failed".into()),
        Some(_) => Interruption::Cancelled,
        None => {
            let text = payload.downcast_ref::<&str>().copied().or(payload.downcast_ref::<String>().map(String::as_str));
            let place = PANIC_PLACE.take().map(|place| format!(" ({place})")).unwrap_or_default();
            Interruption::Panic(format!("{}{place}", text.unwrap_or("a panic")))
        }
    }
}

/// Runs the job on each item, in their order as far as threads allow, with one clone of the database for each thread.
pub(crate) fn map<I: Sync, O: Send + Sync>(
    pool: &ThreadPool,
    db: &Database,
    items: &[I],
    job: impl Fn(&Database, &I) -> O + Sync,
) -> Vec<Result<O, Interruption>> {
    let results: Vec<_> = items.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let work = |db: Database| {
        let claim = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < items.len());
        while let Some(index) = claim() {
            results[index].get_or_init(|| guarded(|| job(&db, &items[index])));
        }
    };
    pool.in_place_scope(|scope| {
        for _ in 0..pool.current_num_threads().min(items.len()) {
            let db = db.clone();
            scope.spawn(|_| work(db));
        }
    });
    results.into_iter().map(|result| result.into_inner().unwrap_or(Err(Interruption::Cancelled))).collect()
}
