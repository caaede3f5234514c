//! What many rounds make of a variable, from what one round does to it.

use jvouch_semantics::tree::BinaryOp::*;

use super::range::Range;
use crate::term::{Kind, Term};

/// What a round adds to a number.
fn increase(next: &Term, old: &Term) -> Option<Term> {
    match next.parts() {
        (Kind::Conditional, [condition, then, otherwise]) => {
            Some(condition.choose(&increase(then, old)?, &increase(otherwise, old)?))
        }
        _ => next.linear_in(old).filter(|(factor, _)| *factor == 1).map(|(_, rest)| rest),
    }
}

impl Range {
    fn total(&self, item: &Term) -> Term {
        match item.parts() {
            _ if !item.mentions(&self.counter()) => item.binary(Multiply, &self.rounds_before(&self.end())),
            (Kind::Conditional, [condition, then, otherwise])
                if let (Some(then @ (0 | 1)), Some(otherwise)) =
                    (then.literal::<i32>(), otherwise.literal::<i32>())
                    && then + otherwise == 1 =>
            {
                self.quantify("num_of", &if then == 1 { condition.clone() } else { condition.not() })
            }
            _ => self.quantify("sum", item),
        }
    }

    fn extreme(&self, first: &Term, item: &Term, is_max: bool) -> Term {
        let (result, op) = (Term::result(), if is_max { LessOrEqual } else { GreaterOrEqual });
        let attained = result.binary(Equal, first).binary(Or, &self.quantify("exists", &item.binary(Equal, &result)));
        let bounds = [self.quantify("forall", &item.binary(op, &result)), first.binary(op, &result), attained];
        Term::new(Kind::Satisfying, [Term::all(bounds)])
    }

    /// The value of a place that starts as `first`, and that each round changes from `old` to `next`.
    pub fn fold(&self, old: &Term, first: &Term, next: &Term) -> Term {
        let beside = |left: &Term, right: &Term| {
            [(left, right), (right, left)].into_iter().find(|it| it.0 == old).map(|it| it.1.clone())
        };
        let is_text = matches!(old.parts(), (_, [place]) if *place.kind() == Kind::Content)
            || next.has(&|kind| *kind == Kind::Concat) && increase(next, old).is_none();
        let folded = match next.parts() {
            _ if next == old => Some(first.clone()),
            _ if is_text => increase(&next.text_length(), &old.text_length())
                .map(|added| Term::text_of_length(first.text_length().binary(Add, &self.total(&added)))),
            (Kind::Binary(op @ (And | Or), _), [left, right]) if let Some(item) = beside(left, right) => {
                Some(first.binary(*op, &self.quantify(if *op == And { "forall" } else { "exists" }, &item)))
            }
            (Kind::Call { name, query: None, .. }, [_, left, right]) if *name == "max" || *name == "min" => {
                beside(left, right).map(|item| self.extreme(first, &item, *name == "max"))
            }
            _ => increase(next, old).map(|added| first.arithmetic(Add, next.width(), &self.total(&added))),
        };
        folded.filter(|it| !it.has(&|kind| *kind == Kind::Carried(self.level))).unwrap_or_else(Term::unknown)
    }
}
