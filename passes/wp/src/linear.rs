//! Linear integer arithmetic in a normal form: sums, and comparisons of forms with constants.

use num_integer::gcd;
use smallvec::SmallVec;

use crate::interval::LIMIT;
use crate::{Id, Interval, Meaning, Op, Sort, Terms};

/// A constant plus multiples of terms that are not sums, in the order of their ids.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Linear {
    pub constant: i128,
    pub parts: SmallVec<[(Id, i128); 4]>,
}

fn add_product(base: i128, factor: i128, value: i128) -> Option<i128> {
    let product = if factor == 1 { value } else { value.checked_mul(factor)? };
    base.checked_add(product).filter(|it| it.unsigned_abs() < LIMIT as u128)
}

impl Linear {
    /// `self + factor * other`, unless a number grows too large.
    pub fn plus_scaled(&self, factor: i128, other: &Linear) -> Option<Linear> {
        let mut parts = self.parts.clone();
        for &(atom, coefficient) in &other.parts {
            match parts.binary_search_by_key(&atom, |part| part.0) {
                Ok(at) => parts[at].1 = add_product(parts[at].1, factor, coefficient)?,
                Err(at) => parts.insert(at, (atom, add_product(0, factor, coefficient)?)),
            }
        }
        parts.retain(|part| part.1 != 0);
        Some(Linear { constant: add_product(self.constant, factor, other.constant)?, parts })
    }

    pub fn coefficient(&self, atom: Id) -> i128 {
        self.parts.iter().find(|part| part.0 == atom).map_or(0, |part| part.1)
    }

    pub fn without(&self, atom: Id) -> Linear {
        Linear { constant: self.constant, parts: self.parts.iter().copied().filter(|part| part.0 != atom).collect() }
    }

    /// Splits the sum, without its constant, into a factor and a form with coprime coefficients of which the first is
    /// positive.
    pub(crate) fn factored(&self) -> (i128, Linear) {
        let divisor = self.parts.iter().fold(0, |all, part| gcd(part.1, all));
        let factor = divisor * self.parts.first().map_or(1, |part| part.1.signum());
        let parts = self.parts.iter().map(|&(atom, it)| (atom, if factor == 1 { it } else { it / factor })).collect();
        (factor, Linear { constant: 0, parts })
    }
}

impl Terms {
    /// An integer literal. Its magnitude must be below 2^126, like that of every constant in a term.
    pub fn int(&mut self, value: i128) -> Id {
        self.intern(Op::Sum(value, Box::default()), &[], Sort::INT)
    }

    /// An integer literal, or `None` if the value is too large for one.
    pub fn try_int(&mut self, value: i128) -> Option<Id> {
        (value.unsigned_abs() < LIMIT as u128).then(|| self.int(value))
    }

    pub fn as_int(&self, id: Id) -> Option<i128> {
        match self.op(id) {
            Op::Sum(constant, coefficients) if coefficients.is_empty() => Some(*constant),
            _ => None,
        }
    }

    pub fn linear(&self, id: Id) -> Linear {
        match self.op(id) {
            Op::Sum(constant, coefficients) => {
                let parts = self.operands(id).iter().copied().zip(coefficients.iter().copied()).collect();
                Linear { constant: *constant, parts }
            }
            _ => Linear { constant: 0, parts: smallvec::smallvec![(id, 1)] },
        }
    }

    pub fn sum(&mut self, linear: &Linear) -> Id {
        if let (0, [(atom, 1)]) = (linear.constant, &linear.parts[..]) {
            return *atom;
        }
        let atoms: SmallVec<[Id; 4]> = linear.parts.iter().map(|part| part.0).collect();
        self.intern(Op::Sum(linear.constant, linear.parts.iter().map(|part| part.1).collect()), &atoms, Sort::INT)
    }

    /// `base + factor * term`.
    pub fn plus_scaled(&mut self, base: Id, factor: i128, term: Id) -> Id {
        if let Some(sum) = self.linear(base).plus_scaled(factor, &self.linear(term)) {
            return self.sum(&sum);
        }
        self.inexact = true;
        let (function, factor) = (self.function(Meaning::Huge), self.int(factor));
        self.intern(Op::Apply(function), &[base, factor, term], Sort::INT)
    }

    /// What `build` gives, unless a coefficient grew too large on the way.
    pub fn exactly<T>(&mut self, build: impl FnOnce(&mut Terms) -> T) -> Option<T> {
        let was_inexact = std::mem::take(&mut self.inexact);
        let built = build(self);
        (!std::mem::replace(&mut self.inexact, was_inexact)).then_some(built)
    }

    pub fn plus(&mut self, one: Id, other: Id) -> Id {
        self.plus_scaled(one, 1, other)
    }

    pub fn minus(&mut self, one: Id, other: Id) -> Id {
        self.plus_scaled(one, -1, other)
    }

    pub fn scaled(&mut self, factor: i128, term: Id) -> Id {
        self.plus_scaled(Id::ZERO, factor, term)
    }

    pub fn offset(&mut self, term: Id, constant: i128) -> Id {
        let constant = self.int(constant);
        self.plus(term, constant)
    }

    /// `one - other + constant`, without making a term of it unless it is huge.
    fn difference(&mut self, one: Id, other: Id, constant: i128) -> Linear {
        let mut difference = self.linear(one).plus_scaled(-1, &self.linear(other)).unwrap_or_else(|| {
            let huge = self.minus(one, other);
            self.linear(huge)
        });
        difference.constant += constant;
        difference
    }

    pub fn at_most(&mut self, one: Id, other: Id) -> Id {
        let difference = self.difference(one, other, 0);
        self.not_positive(&difference)
    }

    pub fn less(&mut self, one: Id, other: Id) -> Id {
        let difference = self.difference(one, other, 1);
        self.not_positive(&difference)
    }

    pub fn lies_in(&mut self, term: Id, range: Interval) -> Id {
        let above = range.lower().map(|it| self.int(it)).map_or(Id::TRUE, |low| self.at_most(low, term));
        let below = range.upper().map(|it| self.int(it)).map_or(Id::TRUE, |high| self.at_most(term, high));
        self.and(&[above, below])
    }

    /// The formula which says that a term lies in its own range. Simplification assumes this, but a solver has to be
    /// told.
    pub fn range_formula(&mut self, term: Id) -> Id {
        let range = self.own_range(term);
        let below = range.lower().map_or(Id::FALSE, |low| self.intern(Op::AtMost(low - 1), &[term], Sort::BOOL));
        let within = range.upper().map_or(Id::TRUE, |high| self.intern(Op::AtMost(high), &[term], Sort::BOOL));
        let above = self.not(below);
        self.and(&[above, within])
    }

    pub fn not_positive(&mut self, sum: &Linear) -> Id {
        if sum.parts.is_empty() {
            return self.bool(sum.constant <= 0);
        }
        let (factor, form) = sum.factored();
        let form = self.sum(&form);
        let bound = (-sum.constant).div_euclid(factor.abs());
        if factor > 0 {
            self.compare(Op::AtMost(bound), form)
        } else {
            let below = self.compare(Op::AtMost(-bound - 1), form);
            self.not(below)
        }
    }

    pub(crate) fn equal_integers(&mut self, one: Id, other: Id) -> Id {
        if self.have_other_tags(one, other) {
            return Id::FALSE;
        }
        let difference = self.difference(one, other, 0);
        if difference.parts.is_empty() {
            return self.bool(difference.constant == 0);
        }
        let (factor, form) = difference.factored();
        if difference.constant % factor != 0 {
            return Id::FALSE;
        }
        let form = self.sum(&form);
        self.compare(Op::Is(-difference.constant / factor), form)
    }

    fn compare(&mut self, op: Op, form: Id) -> Id {
        if let (Op::IfThenElse, &[condition, then, otherwise]) = (self.op(form), self.operands(form))
            && let (Some(then), Some(otherwise)) = (self.as_int(then), self.as_int(otherwise))
        {
            let holds = |value| matches!(op, Op::AtMost(bound) if value <= bound) || op == Op::Is(value);
            let choice = self.choose(condition, self.bool(holds(then)), self.bool(holds(otherwise)));
            return self.settle(choice);
        }
        let atom = self.intern(op, &[form], Sort::BOOL);
        self.settle(atom)
    }

    /// A sum that is not positive exactly when the literal, a comparison or its negation, holds.
    pub fn inequality(&self, literal: Id) -> Option<Linear> {
        let (atom, positive) = self.literal(literal);
        let Op::AtMost(bound) = *self.op(atom) else { return None };
        let form = self.linear(self.operands(atom)[0]);
        let (constant, sign) = if positive { (-bound, 1) } else { (bound + 1, -1) };
        Linear { constant, parts: SmallVec::new() }.plus_scaled(sign, &form)
    }
}
