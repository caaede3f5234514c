//! A record of each step that simplification takes, for a second solver to confirm.

use indexmap::IndexSet;
use jvouch_ir::{self as ir, Fold};
use rustc_hash::FxBuildHasher;

use crate::{Id, Terms};

/// An expression as it was before it was simplified.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Original {
    Term(Id),
    Operation(ir::Op, Vec<Id>),
    /// The operator of this term, applied to other operands.
    Rebuilt(Id, Vec<Id>),
    /// The variables and the body.
    ForAll(Vec<Id>, Id),
    /// From, to, index and body.
    Fold(Fold, [Id; 4]),
    /// A term with values for some of its variables.
    Instance(Id, Vec<(Id, Id)>),
}

/// Wherever the premise holds, the original equals the result, for all values of their free variables.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    pub premise: Id,
    pub original: Original,
    pub result: Id,
}

pub type Steps = IndexSet<Step, FxBuildHasher>;

impl Terms {
    /// Notes that the original equals the result on the current path, if steps are being recorded. Gives the result.
    pub fn record(&mut self, original: impl FnOnce() -> Original, result: Id) -> Id {
        if self.steps.is_some() {
            let step = Step { premise: self.condition(self.path()), original: original(), result };
            if step.original != Original::Term(result) {
                self.steps.get_or_insert_default().insert(step);
            }
        }
        result
    }
}
