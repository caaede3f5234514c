//! Null safety by JSpecify's rules.
//!
//! Each declaration gets a type with a nullness at every level, and a flow analysis over core gives such a type to each
//! value. A mismatch inside a type, as in a type argument, is reported by this pass. For the outermost level, the pass
//! tells the prover what a value's type guarantees ([`facts`]), and leaves it what must hold but could not be settled
//! here ([`Findings::needs`]).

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

/// Which declarations are relied on, and how a type with no annotation is treated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum View {
    /// For `--verify=null`: all marked declarations count, and any other value is trusted unless code shows a null.
    Lenient,
    /// For proofs of specs: only declarations that the whole build must keep count, and any other value may be null.
    Strict,
}
