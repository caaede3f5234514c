//! Proposals of contracts for code that has none.
//!
//! `execute` runs a method on symbols, and `candidates` turns the run into clauses. Both only guess, so they may cut
//! any corner. `search` writes the clauses into the text, asks a [`Judge`], and keeps what the verifier proves.

mod candidates;
mod code;
mod declined;
mod execute;
mod print;
mod proposal;
mod queries;
mod search;
mod term;
mod text;

pub use declined::DECLINED_MARK;
pub use search::{Fault, Judge, Question, Scope, infer};
pub use text::{Destination, NULLABLE_MODIFIER, Texts, tag_at};
