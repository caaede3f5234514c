//! Proposals of specs for code that has none.
//!
//! `paths` executes core symbolically, `runs` reads what recorded runs have shown, and `candidates` turns both into
//! clauses. They only guess, so they need not be sound. `search` writes the clauses into the text, asks a [`Judge`],
//! and keeps what the verifier proves.

mod candidates;
mod code;
mod declined;
mod paths;
mod print;
mod proposal;
mod runs;
mod search;
mod spec;
mod text;

pub use declined::DECLINED_MARK;
pub use runs::Runs;
pub use search::{Fault, Inferred, Judge, LikelyBug, Question, Scope, Units, infer};
pub use text::{Destination, NULLABLE_MODIFIER, Texts, tag_at};
