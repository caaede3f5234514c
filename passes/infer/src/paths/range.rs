//! The values that a loop's counter takes.

use jvouch_semantics::tree::{BinaryOp::*, Expr, ExprKind, Quantifier};

use crate::spec::*;

/// The range from `low` (inclusive) to `high` (exclusive).
#[derive(Clone)]
pub(super) struct Range {
    /// The symbol for the counter in any one round.
    pub counter: Expr,
    pub low: Expr,
    pub high: Expr,
    pub ascends: bool,
    /// Whether `low <= high` is known.
    pub is_ordered: bool,
}

impl Range {
    /// The range of a counter that moves by one from `first`. Its end is not known yet.
    pub fn from(counter: Expr, first: &Expr, ascends: bool) -> Range {
        Range { counter, low: first.clone(), high: plus(first, 1), ascends, is_ordered: false }
    }

    /// The range that ends where this condition on the counter stops holding.
    pub fn until(&self, test: &Expr) -> Option<Range> {
        let test = match &test.kind {
            ExprKind::Binary(NotEqual, left, right) => binary(if self.ascends { Less } else { Greater }, left, right),
            _ => test.clone(),
        };
        let (factor, rest) = as_bound(&test)?.split(&self.counter)?;
        let beyond = |offset| binary(Subtract, &number(offset), &rest);
        Some(match (factor, self.ascends) {
            (1, true) => Range { high: beyond(1), ..self.clone() },
            (-1, false) => Range { low: rest, ..self.clone() },
            // Two counters meet in the middle.
            (2, true) => Range { high: binary(Divide, &beyond(2), &number(2)), ..self.clone() },
            _ => return None,
        })
    }

    /// The counter's value in the first round.
    pub fn start(&self) -> Expr {
        if self.ascends { self.low.clone() } else { plus(&self.high, -1) }
    }

    /// The counter's value after the last round.
    pub fn end(&self) -> Expr {
        let past = if self.ascends { self.high.clone() } else { plus(&self.low, -1) };
        if self.is_ordered { past } else { extreme(self.ascends, &self.start(), &past) }
    }

    /// How many rounds come before that in which the counter has this value.
    pub fn rounds_before(&self, value: &Expr) -> Expr {
        if self.ascends { binary(Subtract, value, &self.start()) } else { binary(Subtract, &self.start(), value) }
    }

    pub fn holds(&self, value: &Expr) -> Expr {
        and(&binary(LessOrEqual, &self.low, value), &binary(Less, value, &self.high))
    }

    /// The condition that the value lies in the range, or one step past its end.
    pub fn reached(&self, value: &Expr) -> Expr {
        let shift = if self.ascends { 0 } else { -1 };
        and(&binary(LessOrEqual, &plus(&self.low, shift), value), &binary(LessOrEqual, value, &plus(&self.high, shift)))
    }

    pub fn quantify(&self, quantifier: Quantifier, body: &Expr) -> Expr {
        quantify(quantifier, &self.counter, &self.holds(&self.counter), body)
    }

    /// The part that has been visited when the counter has this value.
    pub fn before(&self, value: &Expr) -> Range {
        let ordered = Range { is_ordered: true, ..self.clone() };
        if self.ascends { Range { high: value.clone(), ..ordered } } else { Range { low: plus(value, 1), ..ordered } }
    }

    /// The part that is still to come.
    pub fn after(&self, value: &Expr) -> Range {
        let range = self.clone();
        if self.ascends { Range { low: value.clone(), ..range } } else { Range { high: plus(value, 1), ..range } }
    }

    /// What must hold before the loop for this to hold in every round.
    pub fn throughout(&self, need: &Expr) -> Expr {
        match as_bound(need).and_then(|it| it.split(&self.counter)) {
            _ if !mentions(need, &self.counter) => need.clone(),
            Some((factor, _)) => {
                let worst = if factor > 0 { plus(&self.high, -1) } else { self.low.clone() };
                tidied(&replace(need, &self.counter, &worst))
            }
            None => self.quantify(Quantifier::ForAll, need),
        }
    }

    /// The sum of an item over all rounds.
    pub fn total(&self, item: &Expr) -> Expr {
        match &item.kind {
            _ if !mentions(item, &self.counter) => binary(Multiply, item, &self.rounds_before(&self.end())),
            ExprKind::Conditional { condition, then, otherwise }
                if let (Some(then @ (0 | 1)), Some(otherwise)) = (as_number(then), as_number(otherwise))
                    && then + otherwise == 1 =>
            {
                self.quantify(Quantifier::NumOf, &if then == 1 { (**condition).clone() } else { not(condition) })
            }
            _ => self.quantify(Quantifier::Sum, item),
        }
    }
}
