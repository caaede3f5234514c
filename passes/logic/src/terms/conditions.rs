//! Preconditions and postconditions in the two parts of the dual Hoare-separation logic.

use jvouch_contracts::{HeapField, as_description, is_immutable, is_result};
use jvouch_ir::Term;
use jvouch_semantics::tree::{Expr, Formula};

use super::{Scope, Translator};
use crate::memory::Region;

/// Facts about values, which no call consumes. Each is paired with the conjunct that states it.
#[derive(Default)]
pub(crate) struct PurePart<'a>(pub Vec<(&'a Expr, Term)>);

/// Facts about the states of mutable objects, and that those objects are separate. A call consumes them.
#[derive(Default)]
pub(crate) struct LinearPart<'a>(pub Vec<(&'a Expr, Term)>);

/// `pure + linear`. A JML clause has only a pure part.
#[derive(Default)]
pub(crate) struct Condition<'a> {
    pub pure: PurePart<'a>,
    pub linear: LinearPart<'a>,
}

impl<'a> Condition<'a> {
    pub fn conjuncts(&self) -> impl Iterator<Item = &(&'a Expr, Term)> {
        self.pure.0.iter().chain(&self.linear.0)
    }

    pub fn holds(&self) -> Term {
        Term::all(self.conjuncts().map(|(_, meaning)| meaning.clone()))
    }
}

impl Translator<'_> {
    pub(crate) fn condition<'a>(
        &mut self,
        scope: &Scope,
        clauses: impl IntoIterator<Item = &'a Expr>,
    ) -> Condition<'a> {
        let mut condition = Condition::default();
        for clause in clauses {
            match as_description(clause) {
                Some(description) if self.is_usable(clause) => {
                    condition.pure.0.push((clause, self.pure_part(scope, description)));
                    condition.linear.0.push((clause, self.linear_part(scope, description)));
                }
                _ => condition.pure.0.extend(self.conditions(scope, [clause])),
            }
        }
        condition
    }

    /// The abstract states of the objects that the linear parts of these clauses name, apart from the result.
    pub(crate) fn consumed<'a>(&mut self, scope: &Scope, clauses: impl IntoIterator<Item = &'a Expr>) -> Region {
        let formulas = clauses.into_iter().filter_map(as_description).flat_map(|it| &it.linear);
        let targets = formulas.flat_map(Formula::atoms).filter(|(it, _)| !is_immutable(&it.ty) && !is_result(it));
        Region::Union(targets.map(|(it, _)| Region::Location(HeapField::AllStates, self.term(scope, it))).collect())
    }
}
