//! The small typed language that proofs are stated in. It knows no Java.
//!
//! A [`Procedure`] is structured code over mathematical [`Term`]s. It is correct if no run from any start state
//! fails an [`Statement::Assert`] or a written loop invariant.

mod build;
mod procedure;
mod term;

pub use procedure::{Definition, Frame, Invariant, Loop, ObligationId, Procedure, Statement, Watch, WatchId};
pub use term::{BitOp, Bound, FloatOp, Fold, Function, Label, Node, Op, Quantifier, Sort, Term, Variable, Width};
