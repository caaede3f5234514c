//! Termination of recursion, by a measure that decreases at each recursive call.

use jvouch_contracts::*;
use jvouch_effects::standing;
use jvouch_ir::{Sort, Term};
use jvouch_semantics::model::{Code, MethodId, Span};
use jvouch_semantics::overridden_methods;
use jvouch_semantics::tree::*;

use super::Kind;

use super::Translator;
use crate::emitter::null;
use crate::memory::SEQUENCE;
use crate::report::Obligation;
use crate::terms::Scope;

/// Whether `new` is lexicographically below `old`. The part that decreases must not be negative, so no descent is
/// endless.
pub(crate) fn is_smaller(new: &[Term], old: &[Term]) -> Term {
    new.iter().zip(old).rfold(Term::bool(false), |later, (new, old)| {
        null().at_most(old).and(&new.less(old)).or(&new.equals(old).and(&later))
    })
}

impl Translator<'_> {
    pub(crate) fn measure_part(&mut self, scope: &Scope, part: &Expr) -> Term {
        let value = if self.is_usable(part) { self.term(scope, part) } else { null() };
        match value.sort() {
            Sort::Int => value,
            sort if *sort == SEQUENCE => self.sequence_length(&value),
            _ => self.unsupported(part.span, "a measure that is not an integer", Sort::Int),
        }
    }

    /// Stores the measure's value on entry in constants, because definitions cannot mention variables.
    pub(crate) fn fix_measure(&mut self, scope: &Scope) {
        let Some(id) = self.activation.method.filter(|_| self.activation.kind != Kind::Lambda) else { return };
        let Some(values) = self.measure_of(scope, id) else { return };
        let constants: Vec<Term> =
            (0..values.len()).map(|index| self.apply(&format!("measure {index}"), &[], Sort::Int)).collect();
        self.assume(Term::all(constants.iter().zip(&values).map(|(constant, value)| constant.equals(value))));
        self.activation.measure = Some(constants);
    }

    fn measure_of(&mut self, scope: &Scope, id: MethodId) -> Option<Vec<Term>> {
        let Some((case, parts)) = contract(self.db, id).measure() else {
            return self.inferred_measure(scope, id).map(|it| vec![it]);
        };
        let own = self.case_scope(&Scope { is_checked: false, ..scope.clone() }, case);
        Some(parts.iter().map(|it| self.measure_part(&own, it)).collect())
    }

    /// Infers a measure for a pure method that is directly recursive: a parameter that each call lowers, or the
    /// distance to an upper bound of one that each call raises.
    fn inferred_measure(&mut self, scope: &Scope, id: MethodId) -> Option<Term> {
        let (place, called) = (standing(self.db, id), contract(self.db, id));
        if !place.is_relied_on || *place.component != [id] {
            return None;
        }
        let statements = code_of(self.db, Owner::Method(id)).into_iter().flat_map(|it| &it.block.statements);
        let mut calls = Vec::new();
        for part in statements.map(Part::Stmt).chain(called.expressions().map(Part::Expr)) {
            part.walk(&mut |part| {
                calls.extend(match part {
                    Part::Expr(Expr { kind: ExprKind::Call(call), .. }) if call.method == id => Some(&**call),
                    _ => None,
                });
                true
            });
        }
        (0..scope.parameters.len()).find_map(|index| {
            let is_it = |it: &Expr| unconverted(it).kind == ExprKind::Local(LocalId(index as u32));
            let each_applies = |operators: &[BinaryOp]| {
                calls.iter().all(|call| matches!(&unconverted(&call.arguments[index]).kind, ExprKind::Binary(op, left, _) if operators.contains(op) && is_it(left)))
            };
            let parameter = Some(&scope.parameters[index]).filter(|it| *it.sort() == Sort::Int)?;
            if each_applies(&[BinaryOp::Subtract, BinaryOp::Divide, BinaryOp::ShiftRight]) {
                return Some(parameter.clone());
            }
            let case = called.cases.first().filter(|_| each_applies(&[BinaryOp::Add]))?;
            let bound = case.requires().flat_map(conjuncts).find_map(|it| match &it.kind {
                ExprKind::Binary(BinaryOp::Less | BinaryOp::LessOrEqual, lower, upper) if is_it(lower) => Some(upper),
                _ => None,
            })?;
            let own = self.case_scope(&Scope { is_checked: false, ..scope.clone() }, case);
            Some(self.measure_part(&own, bound).minus(parameter))
        })
    }

    /// Whether the callee's measure is below this activation's, if both have one. `scope` is that of its contract.
    pub(crate) fn smaller_than_own(&mut self, scope: &Scope, callee: MethodId) -> Option<Term> {
        let own = self.activation.measure.clone()?;
        Some(is_smaller(&self.measure_of(scope, callee)?, &own))
    }

    /// The goal that the measure decreases, if the call may be recursive and this activation must terminate.
    pub(crate) fn recursion_step(&mut self, scope: &Scope, callee: MethodId, span: Span) -> Option<(Term, Obligation)> {
        let must_end = self.activation.is_relied_on || self.activation.measure.is_some();
        let own = self.activation.method.filter(|_| must_end && is_source(self.db, callee.class))?;
        let is_recursive = if self.activation.kind == Kind::Lambda {
            !standing(self.db, callee).component.is_empty()
                || self.activation.contracts.iter().any(|it| std::ptr::eq(*it, contract(self.db, callee)))
        } else {
            standing(self.db, own)
                .component
                .iter()
                .any(|it| *it == callee || overridden_methods(self.db, *it).contains(&callee))
        };
        if !is_recursive {
            return None;
        }
        let failure = |message| Obligation::new(Code::Termination, span, message).quoting(span);
        Some(match self.smaller_than_own(scope, callee) {
            Some(decreases) if contract(self.db, callee).measure().is_none() => {
                (decreases, failure("`{}` is recursive and may not end: give the method a `measured_by` clause"))
            }
            Some(decreases) => {
                (decreases, failure("the measure may be negative, or fail to decrease, at the recursive call `{}`"))
            }
            None => (
                Term::bool(false),
                failure("`{}` is recursive and must end, so it and this method need a `measured_by` clause"),
            ),
        })
    }
}
