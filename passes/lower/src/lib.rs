//! Lowering: walks the core of each unit that a spec binds, and applies the rules of `jvouch_logic` to it.
//!
//! It decides what is proved and in which order. It cannot add an assumption.

mod binding;
mod inlining;
mod report;
mod unit;
mod walker;

pub use binding::Reading;
pub use jvouch_logic::{Obligation, Shown, Subject, ValueKind, Valued};
pub use report::{Lowered, Status};
pub use unit::{Sliced, Unit, exposures_of_dependencies, lower, lower_slices, touched_units, units};
