//! Solvers in worker processes, and the cache of verdicts.
//!
//! A separate process can be cancelled, can have its memory capped, and can crash without harm, unlike a call into
//! cvc5. A worker is the running executable started again, so every program that links this crate has its own, and only
//! workers load cvc5.

mod cache;
mod external;
mod library;
mod pool;
#[cfg_attr(unix, path = "process/unix.rs")]
#[cfg_attr(windows, path = "process/windows.rs")]
mod process;
mod protocol;
#[cfg(test)]
mod tests;
mod worker;

pub use cache::Cache;
pub use external::Solver;
pub use library::library_directory;
pub use pool::{Cancel, Session, Solvers};

/// Why the solver gave no answer. None of these says anything about the goal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("cannot start the solver: {0}")]
    Unavailable(String),
    #[error("the solver died: {0}")]
    Died(String),
    #[error("the solver overran its budget and was stopped")]
    Stalled,
    /// A fault in jvouch itself.
    #[error("the solver refused a query: {0}")]
    Refused(String),
    /// The user's own solver lacks something that the query needs.
    #[error("the solver cannot read a query: {0}")]
    Unfit(String),
    /// A fault in jvouch or in the solver, which cross-checking has found.
    #[error("the solver disagrees with the prover: {0}")]
    Disagreement(String),
    #[error("the proof was cancelled")]
    Cancelled,
}
