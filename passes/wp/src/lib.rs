//! Verification conditions: from a procedure to simplified formulas.
//!
//! [`generate`] runs the procedure forward over symbolic values. Each loop is *cut*, that is, replaced by one arbitrary
//! iteration under its invariants. Paths are joined where control joins, and terms are shared, so a condition grows
//! linearly with its procedure. Terms simplify as they are built, under the facts of the current path, which settles
//! most goals before any solver sees them.

mod arithmetic;
mod binders;
mod bits;
mod cases;
mod envelope;
mod facts;
mod generate;
mod interval;
mod linear;
mod logic;
mod loops;
mod maps;
mod paths;
mod state;
mod steps;
mod tags;
mod terms;
mod translate;
mod value;

pub use binders::Binder;
pub use generate::{Condition, Goal, Observation, Owner, generate, site_of};
pub use interval::Interval;
pub use linear::Linear;
pub use loops::{Carried, Guess, GuessKey, Guesser, LoopSummary, NoGuesses};
pub use paths::Path;
pub use steps::{Original, Step, Steps};
pub use terms::{Function, Id, Meaning, Op, Role, Sort, Terms};
pub use translate::Defined;
pub use value::{Value, evaluate};
