//! Null safety by JSpecify's rules.
//!
//! Each declaration gets a type with nullness at every level, and a flow analysis over core gives one to each value.
//! A mismatch below the outermost level is an error of this pass. For the outermost level it says what holds by a
//! value's type ([`facts`]), and what must hold but could not be settled here ([`Findings::needs`]). The prover decides those.

mod declared;
mod findings;
mod flow;
mod headers;
mod overriding;
mod reliance;
mod results;
mod types;

pub use declared::{injection, is_marked, is_non_null_variable, suppression_at};
pub use findings::{Claim, Findings, Need, Note, Point};
pub use flow::{facts, findings};
pub use headers::class_findings;
pub use reliance::{Slot, checked_files, is_enforced, is_strictly_checked, rests_on_source};
pub use results::never_returns_null;

/// Which declarations count, and what becomes of a type that nobody has annotated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum View {
    /// For `--verify=null`: all marked declarations count, and any other value is trusted unless code shows a null.
    Lenient,
    /// For proofs of specs: only declarations that the whole build must keep count, and any other value may be null.
    Strict,
}
