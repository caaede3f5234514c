//! Candidate invariants with no quantifier: signs, the ranges of counters, and linear relations.

use jvouch_ir::Width;
use jvouch_wp::{Id, Interval, Linear, Op, Path};

use super::{Proposer, Quantity};

const MOST_COMPARISONS: usize = 10;

impl Proposer<'_> {
    fn guess_at_most(&mut self, one: Id, other: Id, slack: i128) -> Id {
        let other = self.terms.offset(other, slack);
        let guess = self.terms.at_most(one, other);
        self.guesses.push(guess);
        guess
    }

    /// The range of what one iteration may add to a quantity.
    pub(super) fn change_range(&mut self, quantity: Quantity) -> Interval {
        let next = self.terms.plus(quantity.at_head, quantity.change);
        self.difference_range(next, quantity.at_head, 4)
    }

    fn difference_range(&mut self, next: Id, base: Id, depth: u32) -> Interval {
        let difference = self.terms.minus(next, base);
        let choice = self.terms.linear(difference).parts.into_iter().find(|it| *self.terms.op(it.0) == Op::IfThenElse);
        let Some((choice, factor)) = choice.filter(|_| depth > 0) else { return self.terms.own_range(difference) };
        let rest = self.terms.plus_scaled(next, -factor, choice);
        let [then, otherwise] = [1, 2].map(|side| {
            let next = self.terms.plus_scaled(rest, factor, self.terms.operands(choice)[side]);
            self.difference_range(next, base, depth - 1)
        });
        then.hull(otherwise)
    }

    /// The cheap candidates: each quantity moves in one direction, and overshoots the tests on it by at most one step.
    pub(super) fn counter_ranges(&mut self) {
        for quantity in self.quantities.clone() {
            let change = self.change_range(quantity);
            if change.high > 0 {
                self.guess_at_most(quantity.on_entry, quantity.at_head, 0);
            }
            if change.low < 0 {
                self.guess_at_most(quantity.at_head, quantity.on_entry, 0);
            }
        }
        for (test, step) in self.tests() {
            self.guess_at_most(test, Id::ZERO, step);
        }
    }

    /// The loop's tests, as sums over quantities that are at most zero in every completed iteration. Each is paired
    /// with what an iteration adds to it.
    fn tests(&mut self) -> Vec<(Id, i128)> {
        let mut tests = Vec::new();
        for literal in self.summary.round.iter().flat_map(|it| self.terms.conjuncts(*it)).collect::<Vec<_>>() {
            if self.terms.is_quantified(literal)
                || !matches!(self.terms.op(self.terms.literal(literal).0), Op::AtMost(_) | Op::Is(_))
            {
                continue;
            }
            let literal = self.unwrapped.of(self.terms, literal);
            for sum in self.sides(literal) {
                let is_quantity = |atom: Id| self.quantities.iter().any(|it| it.at_head == atom);
                let is_plain = sum.parts.iter().all(|it| is_quantity(it.0) || !self.summary.varies(self.terms, it.0));
                let step = self.quantities.iter().try_fold(0i128, |all, it| match sum.coefficient(it.at_head) {
                    0 => Some(all),
                    factor => all.checked_add(it.step?.checked_mul(factor)?),
                });
                let is_type_range = sum.parts.len() == 1 && sum.constant.abs() >= Width::INT.max();
                if is_plain
                    && !is_type_range
                    && sum.parts.iter().any(|it| is_quantity(it.0))
                    && step.is_none_or(|it| (1..1 << 32).contains(&it))
                {
                    tests.push((self.terms.sum(&sum), step.unwrap_or(1)));
                }
            }
        }
        tests.truncate(MOST_COMPARISONS);
        tests
    }

    /// The inequality that a literal states, or the two that a disequality may stand for.
    fn sides(&mut self, literal: Id) -> Vec<Linear> {
        let (atom, positive) = self.terms.literal(literal);
        let (&Op::Is(value), false) = (self.terms.op(atom), positive) else {
            return Vec::from_iter(self.terms.inequality(literal));
        };
        let (form, value) = (self.terms.operands(atom)[0], self.terms.int(value));
        let sides = [self.terms.less(form, value), self.terms.less(value, form)];
        sides.into_iter().filter_map(|it| self.terms.inequality(it)).collect()
    }

    fn distance(&mut self, quantity: Quantity) -> Id {
        self.terms.minus(quantity.at_head, quantity.on_entry)
    }

    pub(super) fn relations(&mut self) {
        let quantities = self.quantities.clone();
        let unmoved: Vec<Id> = quantities
            .iter()
            .filter(|it| it.step.is_some())
            .map(|it| self.terms.equal(it.at_head, it.on_entry))
            .collect();
        for (test, step) in self.tests() {
            let bounded = self.guess_at_most(test, Id::ZERO, step);
            self.guesses.extend(unmoved.first().map(|it| self.terms.or(&[bounded, *it])));
        }
        for (at, &one) in quantities.iter().enumerate() {
            for slack in [0, -1]
                .into_iter()
                .filter(|_| self.terms.as_int(one.on_entry).is_none() || one.step.is_none())
                .collect::<Vec<_>>()
            {
                self.guess_at_most(Id::ZERO, one.at_head, slack);
            }
            if let Some(stride @ 2..) = one.step.map(i128::abs).filter(|it| *it < 1 << 32) {
                let distance = self.distance(one);
                let offset = self.terms.wrap(distance, 0, stride);
                self.guesses.push(self.terms.equal(offset, Id::ZERO));
            }
            for &other in &quantities[at + 1..] {
                self.pair(one, other);
            }
        }
        if let Some(&clock) = quantities.iter().find(|it| it.step.is_some_and(|it| it.abs() == 1)) {
            self.per_round(clock);
        }
        self.aim_guesses();
    }

    fn pair(&mut self, one: Quantity, other: Quantity) {
        if let (Some(first), Some(second)) = (one.step, other.step) {
            let (left, right) = (self.distance(one), self.distance(other));
            let (left, right) = (self.terms.scaled(second, left), self.terms.scaled(first, right));
            return self.guesses.push(self.terms.equal(left, right));
        }
        for slack in [-1, 0] {
            self.guess_at_most(one.at_head, other.at_head, slack);
            self.guess_at_most(other.at_head, one.at_head, slack);
        }
    }

    /// Relates the other quantities to the number of iterations, which `clock` counts.
    fn per_round(&mut self, clock: Quantity) {
        let distance = self.distance(clock);
        let rounds = self.terms.scaled(clock.step.unwrap_or(1), distance);
        let others: Vec<Quantity> = self.quantities.iter().copied().filter(|it| it.step.is_none()).collect();
        for (at, &one) in others.iter().enumerate() {
            let (moved, change) = (self.distance(one), self.change_range(one));
            if !self.summary.varies(self.terms, one.change) {
                let total = self.terms.times(rounds, one.change);
                self.guesses.push(self.terms.equal(moved, total));
            }
            let is_accumulator = !self.terms.subterms(&[one.change], |it| it > one.at_head).contains(&one.at_head);
            let rates = match (change.lower(), change.upper()) {
                (Some(low), Some(high)) => vec![(low, false), (high, true)],
                _ if is_accumulator => [self.addend_bounds(one), self.element_bounds()].concat(),
                _ => Vec::new(),
            };
            for (rate, is_upper) in rates {
                let limit = self.terms.scaled(rate, rounds);
                if is_upper {
                    self.guess_at_most(moved, limit, 0)
                } else {
                    self.guess_at_most(limit, moved, 0)
                };
            }
            for &other in &others[at + 1..] {
                let second = self.distance(other);
                for sign in [1, -1] {
                    let both = self.terms.plus_scaled(moved, sign, second);
                    self.guesses.extend([self.terms.equal(both, rounds), self.terms.equal(both, Id::ZERO)]);
                }
            }
        }
    }

    /// The constant bounds that an iteration's facts put on what it adds to the quantity, each with whether it is an
    /// upper bound.
    fn addend_bounds(&mut self, quantity: Quantity) -> Vec<(i128, bool)> {
        let (parts, mut bounds) = (self.terms.subterms(&[quantity.change], |_| true), Vec::new());
        for atom in self.terms.subterms(&self.summary.round, |it| !self.terms.is_quantified(it)) {
            if let (&Op::AtMost(bound), &[form]) = (self.terms.op(atom), self.terms.operands(atom))
                && bound.abs() < Width::INT.max()
                && parts.contains(&form)
            {
                bounds.extend([(bound, true), (bound + 1, false)]);
            }
        }
        bounds.truncate(6);
        bounds
    }

    /// The constant bounds that quantified assumptions put on elements, each with whether it is an upper bound.
    fn element_bounds(&mut self) -> Vec<(i128, bool)> {
        let facts = self.terms.facts_since(Path::ROOT, self.terms.path());
        let mut bounds = vec![(Width::INT.min(), false), (Width::INT.max(), true)];
        for atom in self.terms.subterms(&facts, |it| self.terms.is_quantified(it) || !self.terms.is_closed(it)) {
            if let (&Op::AtMost(bound), &[form]) = (self.terms.op(atom), self.terms.operands(atom))
                && !self.terms.is_closed(form)
                && self.terms.head(form).is_some()
                && bound.abs() < Width::INT.max()
            {
                bounds.extend([(bound, true), (bound + 1, false)]);
            }
        }
        bounds.truncate(10);
        bounds
    }

    /// Proposes the open obligations themselves, and variants with a counter in place of the bound that it runs to.
    fn aim_guesses(&mut self) {
        let mut swaps = Vec::new();
        for (test, step) in self.tests() {
            let sum = self.terms.linear(test);
            let limit = sum.parts.iter().find(|it| it.1.abs() == 1 && !self.summary.varies(self.terms, it.0));
            if let Some(&(limit, sign)) = limit.filter(|_| swaps.len() < 2) {
                // When the loop ends, the test's sum equals `step`, so solve that equation for the limit.
                let rest = self.terms.sum(&Linear { constant: sum.constant - step, ..sum.without(limit) });
                swaps.push((limit, self.terms.scaled(-sign, rest)));
            }
        }
        for aim in self.aims.clone().into_iter().filter(|it| !self.terms.is_quantified(*it)).collect::<Vec<_>>() {
            self.guesses.push(aim);
            self.guesses.extend(swaps.iter().map(|swap| self.terms.replace(aim, &[*swap])));
        }
    }
}
