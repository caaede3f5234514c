//! The small typed language that proofs are stated in. It knows no Java.
//!
//! A [`Procedure`] is structured code over mathematical [`Term`]s. It is correct if no run from any start state
//! fails an [`Statement::Assert`] or a written loop invariant.

mod build;
mod check;
mod encode;
mod print;
mod procedure;
mod relation;
mod term;

pub use check::check;
pub use encode::encode;
pub use procedure::{
    Definition, Frame, Invariant, Loop, ObligationId, Procedure, Statement, Watch, WatchId, drop_after_last_obligation,
    walk,
};
pub use relation::{Path, Relation};
pub use term::{BitOp, Bound, FloatOp, Fold, Function, Label, Node, Op, Quantifier, Sort, Term, Variable, Width};
