//! Scheduling of checks, proofs and javac.
//!
//! [`check`] and [`compile`] are whole runs. A [`Session`] is the same compilation kept warm, for tools that check
//! again and again.
//!
//! Modules form layers, and each uses only those below it: the commands (`watch`, `infer`, `trial`), `compile`,
//! `contracts`, `session`, what a session reads (`libraries`, `inputs`, `shipped`), `options`, and then plumbing.

mod baseline;
mod compile;
mod contracts;
mod encoding;
mod erase;
mod error;
pub mod files;
mod fingerprint;
mod infer;
mod inputs;
mod javac_messages;
mod jdk_tools;
mod libraries;
pub mod options;
mod page;
mod processors;
mod report;
mod scratch;
mod session;
mod shipped;
mod trial;
mod versioned;
mod watch;

pub use compile::compile;
pub use encoding::Encoding;
pub use erase::{Erased, erased_text};
pub use error::{Error, Result, Status};
pub use fingerprint::fingerprint;
pub use infer::{Edit, Inference, infer, infer_unsaved};
pub use jvouch_infer::{DECLINED_MARK, NULLABLE_MODIFIER};
pub use options::Options;
pub use report::{Counterexample, ProofRecord, Report, Standing, UnitRecord, write_to};
pub use scratch::Scratch;
pub use session::jobs::{Interruption, STACK_BYTES, guarded, quiet_panics};
pub use session::{Cancelled, Canceller, Converter, Depth, Progress, Refreshed, Request, Session, Snapshot};
pub use trial::{TestFlags, replay, test};
pub use watch::{Event, WithProgress, watch};

/// Does what `jvouch check` does: it starts no JVM, and writes nothing but a baseline that was asked for.
///
/// The session comes back too, so that a process about to end need not spend time on freeing it.
pub fn check(options: Options, request: &Request) -> Result<(Report, Session)> {
    options.require_sources()?;
    let start = std::time::Instant::now();
    let mut session = Session::open(options)?;
    let reading = start.elapsed();
    let mut report = session.check(request).map_err(|_| Interruption::Cancelled)?;
    report.phases.insert(0, ("reading", reading));
    contracts::add_stale(&mut report, &session, None, request.progress)?;
    report.write_baseline(&session.options().run);
    Ok((report, session))
}
