//! Derives a variable's value after many iterations from what one iteration does to it.

use jvouch_semantics::tree::{BinaryOp::*, Expr, ExprKind, Quantifier::*};

use super::range::Range;
use super::{Paths, State};
use crate::spec::*;

/// What one iteration adds to a number.
fn increase(next: &Expr, held: &Expr) -> Option<Expr> {
    match &next.kind {
        ExprKind::Conditional { condition, then, otherwise } if !mentions(condition, held) => {
            Some(choose(condition, &increase(then, held)?, &increase(otherwise, held)?))
        }
        _ => linear_in(next, held).filter(|(factor, _)| *factor == 1).map(|(_, rest)| rest),
    }
}

impl Paths<'_> {
    /// The final value of a place that starts as `first`, and that each iteration changes from `held` to `next`.
    pub(super) fn fold(
        &mut self,
        range: &Range,
        held: &Expr,
        first: &Expr,
        next: &Expr,
        state: &State,
    ) -> Option<Expr> {
        let beside = |left: &Expr, right: &Expr| {
            let other = [(left, right), (right, left)].into_iter().find(|it| it.0 == held)?.1;
            (!mentions(other, held)).then(|| other.clone())
        };
        match &next.kind {
            _ if next == held => Some(first.clone()),
            ExprKind::Call(call) => {
                let next = self.definition(call.method, call.receiver.clone(), call.arguments.clone(), state)?;
                self.fold(range, held, first, Some(&next).filter(|it| !matches!(it.kind, ExprKind::Call(_)))?, state)
            }
            ExprKind::Binary(op @ (And | Or), left, right) => Some(binary(
                *op,
                first,
                &range.quantify(if *op == And { ForAll } else { Exists }, &beside(left, right)?),
            )),
            ExprKind::Conditional { condition, then, otherwise }
                if let ExprKind::Binary(op @ (Less | LessOrEqual | Greater | GreaterOrEqual), left, right) =
                    &condition.kind
                    && let Some(item) =
                        beside(left, right).filter(|it| Some(it) == beside(then, otherwise).as_ref()) =>
            {
                let is_max = matches!(op, Greater | GreaterOrEqual) == (left == then);
                let (best, op) = (self.symbol(&held.ty), if is_max { LessOrEqual } else { GreaterOrEqual });
                let attained = or(&binary(Equal, &best, first), &range.quantify(Exists, &binary(Equal, &item, &best)));
                let bounds = [range.quantify(ForAll, &binary(op, &item, &best)), binary(op, first, &best), attained];
                self.descriptions.push((best.clone(), all(bounds)));
                Some(best)
            }
            _ => Some(operate(Add, &held.ty, first, &range.total(&increase(next, held)?))),
        }
    }
}
