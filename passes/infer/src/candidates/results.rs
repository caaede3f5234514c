//! Postconditions: the result, and what is written.

use jvouch_contracts::is_immutable;
use jvouch_semantics::model::{Primitive, Type};
use jvouch_semantics::tree::BinaryOp::*;

use super::wording::implication;
use super::{COMFORTABLE_LENGTH, Candidates};
use crate::execute::State;
use crate::proposal::{Clause, Role};
use crate::term::{Kind, Term};

const MOST_POSTCONDITIONS: usize = 24;
const MOST_SPLITS: usize = 3 * MOST_POSTCONDITIONS;

impl Candidates<'_> {
    pub(super) fn results(&self) -> Vec<Clause> {
        let ensures = |forms: &[Term]| self.clause(Role::Ensures, "ensures", forms, self.later_printer());
        let exact = self.postconditions().into_iter().filter(|it| it.literal::<bool>().is_none());
        let mut clauses: Vec<_> = exact.map(|term| ensures(&[term])).collect();
        clauses.dedup();
        // A clause with no forms marks what could not be said.
        clauses.iter_mut().skip(MOST_POSTCONDITIONS).for_each(|clause| clause.forms.clear());
        let weak = self.ranges().into_iter().chain(self.early_results().into_iter().map(|it| vec![it]));
        clauses.extend(weak.map(|forms| Clause { is_weak: true, ..ensures(&forms) }));
        clauses
    }

    fn postconditions(&self) -> Vec<Term> {
        let mut found = Vec::new();
        let is_floating = matches!(self.declared.result.as_primitive(), Some(Primitive::Float | Primitive::Double));
        if !self.declared.result.is_void() && !self.declared.is_constructor() && !is_floating {
            found.extend(self.describe(&Term::result(), |value, _| value.clone()));
        }
        let written = self.run.returns().flat_map(|(_, state)| &state.writes).map(|(location, _)| location);
        let mut locations: Vec<&Term> = Vec::new();
        for location in written.filter(|location| location.is_closed()) {
            if !locations.contains(&location) {
                locations.push(location);
                found.extend(self.describe(&location.now(), |_, state| state.read(location)));
            }
        }
        for (returned, state) in self.run.returns() {
            for (guard, value) in returned.choices(state.guard()) {
                let is_fresh = matches!(value.kind(), Kind::Fresh(_));
                let named = |fact: &Term| if is_fresh { fact.replace(&value, &Term::result()) } else { fact.clone() };
                let parts = state.writes.iter().filter(|(at, _)| is_fresh && at.parts().1.first() == Some(&value));
                let parts = parts.map(|(location, held)| location.now().binary(Equal, held));
                let facts = state.facts.iter().cloned().chain(parts).map(|fact| named(&fact));
                // What is said of other new objects is no part of the result.
                let outlives = |fact: &Term| !fact.has(&|kind| matches!(kind, Kind::Fresh(_)));
                found.extend(facts.filter(outlives).map(|fact| implication(&guard, &fact)));
            }
        }
        found
    }

    /// Says what `subject` is at the end: in one clause if that is short, and else in one for each case.
    fn describe(&self, subject: &Term, pick: impl Fn(&Term, &State) -> Term) -> Vec<Term> {
        let ty = &self.declared.result;
        let is_value = *subject == Term::result() && ty.is_reference() && is_immutable(ty);
        let is_computed = |it: &Term| is_value && it.is_computed() || matches!(it.kind(), Kind::Concat | Kind::Text);
        let has_computed = |value: &Term| value.choices(Term::atom(true)).iter().any(|(_, it)| is_computed(it));
        let merged = self.run.merged(&pick).given(&[]);
        let whole = subject.binary(Equal, &merged);
        if self.is_brief(&whole) && !has_computed(&merged) {
            return vec![whole];
        }
        let mut pending: Vec<_> =
            self.run.returns().rev().map(|(value, end)| (end.guard(), pick(value, end))).collect();
        let mut cases = Vec::new();
        for _ in 0..MOST_SPLITS {
            let Some((guard, value)) = pending.pop() else { return cases };
            let value = value.given(&guard.given(&[]).conjuncts());
            let case = implication(&guard, &subject.binary(Equal, &value));
            match value.parts() {
                (Kind::Conditional, [condition, then, otherwise]) if !self.is_brief(&value) || has_computed(&value) => {
                    pending.push((guard.and(&condition.not()), otherwise.clone()));
                    pending.push((guard.and(condition), then.clone()));
                }
                _ if let Some(condition) = value.first_condition().filter(|_| self.is_lengthy(&value)) => {
                    pending.extend(
                        [condition.not(), condition.clone()].map(|it| (guard.and(&it), value.given(&it.conjuncts()))),
                    );
                }
                (Kind::Satisfying, [facts]) => {
                    let (quantified, plain): (Vec<_>, Vec<_>) =
                        facts.replace(&Term::result(), subject).conjuncts().into_iter().partition(Term::is_quantified);
                    cases.extend([Term::all(plain)].iter().chain(&quantified).map(|it| guard.implies(it).given(&[])));
                }
                (Kind::Fresh(_), length) => {
                    let is_fresh = Term::named(format!("\\fresh({})", self.later_printer().print(subject)));
                    let sized = length.iter().filter(|it| it.is_closed()).map(|it| subject.length().binary(Equal, it));
                    cases.push(implication(&guard, &Term::all([is_fresh].into_iter().chain(sized))));
                }
                _ if is_computed(&value) && value.is_known() => {
                    cases.push(implication(&guard, &subject.call("equals", std::slice::from_ref(&value))));
                }
                (Kind::Concat | Kind::Text, _) => {
                    cases.push(implication(&guard, &subject.text_length().binary(Equal, &value.text_length())));
                }
                _ => cases.push(case),
            }
        }
        // This stands for the cases that are left unsaid.
        cases.push(Term::unknown());
        cases
    }

    /// The returns of constants, for when one clause for the whole result is too hard to prove.
    fn early_results(&self) -> Vec<Term> {
        let merged = self.run.merged(|value, _| value.clone()).given(&[]);
        let is_hard = merged.is_quantified() || merged.has(&|kind| matches!(kind, Kind::Call { .. }));
        let constant = self.run.returns().filter(|(value, _)| is_hard && matches!(value.kind(), Kind::Atom(_)));
        let cases = constant.map(|(value, end)| implication(&end.guard(), &Term::result().binary(Equal, value)));
        cases.filter(|case| !case.is_quantified()).take(MOST_POSTCONDITIONS).collect()
    }

    /// Bounds on the result, each from the tightest to the loosest.
    fn ranges(&self) -> Vec<Vec<Term>> {
        let (whole, result) = (self.run.merged(|value, _| value.clone()), Term::result());
        let is_plain = whole.is_closed() && !whole.is_quantified() && whole.queries().is_empty();
        let parameters = || self.code.parameters.iter().map(|it| (&it.ty, Term::leaf(Kind::Parameter(it.name))));
        match &self.declared.result {
            _ if is_plain && self.printer().print(&whole).len() < COMFORTABLE_LENGTH / 2 => Vec::new(),
            Type::Primitive(Primitive::Int | Primitive::Long) => {
                let lower = [0, -1].map(|least| result.binary(GreaterOrEqual, &Term::atom(least)));
                let arrays = parameters().filter(|(ty, _)| matches!(ty, Type::Array(_))).map(|(_, array)| {
                    [Less, LessOrEqual].map(|op| array.is_set().implies(&result.binary(op, &array.length()))).to_vec()
                });
                [lower.to_vec()].into_iter().chain(arrays.take(1)).collect()
            }
            ty if ty.is_reference() => {
                let given =
                    parameters().find(|(own, _)| *own == ty).map(|(_, it)| it.is_set().implies(&result.is_set()));
                vec![[result.is_set()].into_iter().chain(given).collect()]
            }
            _ => Vec::new(),
        }
    }
}
