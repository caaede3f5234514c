//! Termination of loops, by a measure that decreases in each iteration.

use jvouch_contracts::{class_of, contract, holds_elements};
use jvouch_core::{Loop, LoopKind};
use jvouch_ir::Term;
use jvouch_semantics::model::{Code, Span};
use jvouch_semantics::tree::{Expr, ExprKind, Part};

use crate::terms::is_smaller;
use crate::{Logic, Obligation};

pub(super) enum Measure<'a> {
    Written(&'a [Expr]),
    /// The distance between the two sides of a comparison in the loop's condition.
    Gap {
        lower: &'a Expr,
        upper: &'a Expr,
    },
}

impl Logic<'_> {
    /// The loop's measure. None if termination need not be proved or is certain, or if the lack of a measure has been
    /// reported.
    pub(super) fn loop_measure<'a>(&mut self, it: &'a Loop, span: Span) -> Option<Measure<'a>> {
        if !it.specs.decreases.is_empty() {
            return Some(Measure::Written(&it.specs.decreases));
        }
        let comparisons = match &it.kind {
            _ if !self.activation.is_relied_on => return None,
            LoopKind::Array(_) => return None,
            LoopKind::Iterable { source, .. } => {
                if class_of(self.db, &source.ty).is_some_and(|it| holds_elements(self.db, it)) {
                    return None;
                }
                &[][..]
            }
            LoopKind::While(comparisons) => comparisons,
        };
        let gap = comparisons.iter().find(|(lower, upper)| self.is_measurable(lower) && self.is_measurable(upper));
        if gap.is_none() {
            let message = "a spec relies on this method, so this loop needs a `decreases` clause";
            self.check(Term::bool(false), Obligation::new(Code::Termination, span, message));
        }
        gap.map(|(lower, upper)| Measure::Gap { lower, upper })
    }

    fn is_measurable(&self, side: &Expr) -> bool {
        use ExprKind::*;
        side.ty.is_integral()
            && !Part::Expr(side).has_expr(&mut |it| match &it.kind {
                Call(call) => !contract(self.db, call.method).is_pure,
                Constant(_) | This(_) | Local(_) | Field { .. } | Length(_) => false,
                kind => !matches!(kind, Binary(..) | Unary(..) | Convert { .. }),
            })
    }

    pub(super) fn measure_now(&mut self, measure: &Measure<'_>) -> Vec<Term> {
        let scope = self.code_scope();
        match measure {
            Measure::Written(parts) => parts.iter().map(|it| self.measure_part(&scope, it)).collect(),
            Measure::Gap { lower, upper } => vec![self.term(&scope, upper).minus(&self.term(&scope, lower))],
        }
    }

    pub(super) fn prove_progress(&mut self, measure: &Measure<'_>, at_start: &[Term], span: Span) {
        let decreases = is_smaller(&self.measure_now(measure), at_start);
        let obligation = match measure {
            Measure::Written(parts) => {
                let message = "the measure `{}` may be negative, or fail to decrease";
                Obligation::new(Code::Termination, parts[0].span, message).quoting(parts[0].span)
            }
            Measure::Gap { .. } => {
                let message = "a spec relies on this method, and this loop may not end: give it a `decreases` clause";
                Obligation::new(Code::Termination, span, message)
            }
        };
        self.check(decreases, obligation);
    }
}
