//! The values that a loop's counter takes.

use jvouch_semantics::tree::BinaryOp::*;

use crate::term::{Kind, Level, Term};

/// From `low` up to but without `high`.
#[derive(Clone)]
pub(super) struct Range {
    pub level: Level,
    pub low: Term,
    pub high: Term,
    pub ascends: bool,
    /// Otherwise `high` may lie below `low`.
    pub is_ordered: bool,
}

impl Range {
    /// Of a counter that moves by one from `first` for as long as `test` holds of it.
    pub fn until(level: Level, first: &Term, ascends: bool, test: &Term) -> Option<Range> {
        let (Kind::Binary(op, _), [left, right]) = test.parts() else { return None };
        let (factor, limit) = left.solved_for(right, &Term::leaf(Kind::Bound(level)))?;
        let limit = if factor < 0 { right.solved_for(left, &Term::leaf(Kind::Bound(level)))?.1 } else { limit };
        let is_strict = match op {
            Less | LessOrEqual if (factor > 0) == ascends => *op == Less,
            Greater | GreaterOrEqual if (factor < 0) == ascends => *op == Greater,
            NotEqual => true,
            _ => return None,
        };
        let (low, high) = match (factor.abs(), ascends) {
            (1, true) => (first.clone(), limit.plus(i32::from(!is_strict))),
            (1, false) => (limit.plus(i32::from(is_strict)), first.plus(1)),
            // Two counters meet in the middle.
            (2, true) => (first.clone(), limit.plus(2 - i32::from(is_strict)).binary(Divide, &Term::atom(2))),
            _ => return None,
        };
        Some(Range { level, low, high, ascends, is_ordered: false })
    }

    pub fn counter(&self) -> Term {
        Term::leaf(Kind::Bound(self.level))
    }

    /// The counter's value in the first round.
    pub fn start(&self) -> Term {
        if self.ascends { self.low.clone() } else { self.high.plus(-1) }
    }

    /// The counter's value after the last round.
    pub fn end(&self) -> Term {
        match (self.ascends, self.is_ordered) {
            (true, true) => self.high.clone(),
            (false, true) => self.low.plus(-1),
            (true, false) => self.low.extreme(true, &self.high),
            (false, false) => self.low.plus(-1).extreme(false, &self.start()),
        }
    }

    /// How many rounds come before that in which the counter has this value.
    pub fn rounds_before(&self, value: &Term) -> Term {
        if self.ascends { value.binary(Subtract, &self.start()) } else { self.start().binary(Subtract, value) }
    }

    pub fn holds(&self, value: &Term) -> Term {
        self.low.binary(LessOrEqual, value).and(&value.binary(Less, &self.high))
    }

    /// That a counter lies in the range, or one step past its end.
    pub fn reached(&self, value: &Term) -> Term {
        let shift = if self.ascends { 0 } else { -1 };
        self.low.plus(shift).binary(LessOrEqual, value).and(&value.binary(LessOrEqual, &self.high.plus(shift)))
    }

    pub fn quantify(&self, quantifier: &'static str, body: &Term) -> Term {
        self.holds(&self.counter()).quantify(quantifier, self.level, body)
    }

    /// The part that has been visited when the counter has this value.
    pub fn before(&self, value: &Term) -> Range {
        let ordered = Range { is_ordered: true, ..self.clone() };
        if self.ascends { Range { high: value.clone(), ..ordered } } else { Range { low: value.plus(1), ..ordered } }
    }

    /// The part that is still to come.
    pub fn from(&self, value: &Term) -> Range {
        let range = self.clone();
        if self.ascends { Range { low: value.clone(), ..range } } else { Range { high: value.plus(1), ..range } }
    }

    /// What must hold before the loop for this to hold in every round.
    pub fn throughout(&self, need: &Term) -> Term {
        let counter = self.counter();
        match need.parts() {
            _ if !need.mentions(&counter) => need.clone(),
            (Kind::Binary(Less | LessOrEqual, _), [left, right])
                if let Some((factor, _)) = left.solved_for(right, &counter) =>
            {
                let worst = if factor > 0 { self.high.plus(-1) } else { self.low.clone() };
                need.map(|side| {
                    if side.mentions(&counter) { side.replace(&counter, &worst).unbounded() } else { side.clone() }
                })
            }
            _ => self.quantify("forall", need),
        }
    }
}
