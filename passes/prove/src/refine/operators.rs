//! Laws of the operators that the solver sees as functions: a few at once, and more when a model gets one wrong.
//!
//! A lemma is asserted on all paths, so it must hold even of operands that lie outside their operator's width.

use jvouch_ir::{BitOp, Width};
use jvouch_wp::{Id, Interval, Op, Terms, Value};

use super::Round;
use crate::Obstacle;

/// After this many corrections of one term, the solver is told what the term means.
const PATIENCE: u32 = 5;

/// Collects lemmas of the form `premises => conclusion`.
pub(super) struct Laws<'a> {
    pub terms: &'a mut Terms,
    laws: Vec<Id>,
}

/// One comparison of two integers.
#[derive(Clone, Copy)]
pub(super) enum Claim {
    AtMost(Id, Id),
    Less(Id, Id),
    Equal(Id, Id),
    Holds(Id),
}
use Claim::{AtMost, Equal, Holds, Less};

const ZERO: Id = Id::ZERO;

impl Laws<'_> {
    fn all(&mut self, claims: &[Claim]) -> Id {
        let formula = |claim: &Claim| match *claim {
            AtMost(one, other) => self.terms.at_most(one, other),
            Less(one, other) => self.terms.less(one, other),
            Equal(one, other) => self.terms.equal(one, other),
            Holds(formula) => formula,
        };
        let formulas: Vec<Id> = claims.iter().map(formula).collect();
        self.terms.and(&formulas)
    }

    pub(super) fn add(&mut self, premises: &[Claim], conclusions: &[Claim]) {
        let (premise, conclusion) = (self.all(premises), self.all(conclusions));
        let law = self.terms.implies(premise, conclusion);
        self.laws.push(law);
    }

    fn range(&mut self, term: Id) {
        let law = self.terms.range_formula(term);
        self.laws.push(law);
    }

    fn wrap(&mut self, term: Id, operand: Id, low: i128, size: i128) {
        for period in [0, 1, -1] {
            let shifted = self.terms.offset(operand, -period * size);
            let fits = self.terms.lies_in(shifted, Interval::between(low, low + size - 1));
            self.add(&[Holds(fits)], &[Equal(term, shifted)]);
        }
    }

    /// The first factor of a product, and the rest.
    fn factors(&mut self, product: Id) -> (Id, Id) {
        let factors = self.terms.children(product);
        (factors[0], factors[2..].iter().fold(factors[1], |all, it| self.terms.times(all, *it)))
    }

    /// The sign of `(one - a) * (other - b)`, which is linear in the product.
    fn tangents(&mut self, product: Id, a: i128, b: i128) -> Option<()> {
        let (one, other) = self.factors(product);
        let (at_one, at_other) = (self.terms.try_int(a)?, self.terms.try_int(b)?);
        let plane = self.terms.try_int(a.checked_mul(-b)?)?;
        let plane = self.terms.plus_scaled(plane, b, one);
        let plane = self.terms.plus_scaled(plane, a, other);
        self.add(&[AtMost(at_one, one), AtMost(at_other, other)], &[AtMost(plane, product)]);
        self.add(&[AtMost(one, at_one), AtMost(other, at_other)], &[AtMost(plane, product)]);
        self.add(&[AtMost(at_one, one), AtMost(other, at_other)], &[AtMost(product, plane)]);
        self.add(&[AtMost(one, at_one), AtMost(at_other, other)], &[AtMost(product, plane)]);
        Some(())
    }

    fn division(&mut self, dividend: Id, divisor: Id) {
        let (quotient, remainder) = (self.terms.quotient(dividend, divisor), self.terms.remainder(dividend, divisor));
        let (negated, multiple) = (self.terms.scaled(-1, divisor), self.terms.times(divisor, quotient));
        let (whole, is_zero) = (self.terms.plus(multiple, remainder), self.terms.equal(divisor, ZERO));
        let (divides, opposite) = (Holds(self.terms.not(is_zero)), self.terms.scaled(-1, dividend));
        self.add(&[divides], &[Equal(dividend, whole)]);
        self.add(&[Less(ZERO, divisor)], &[Less(negated, remainder), Less(remainder, divisor)]);
        self.add(&[Less(divisor, ZERO)], &[Less(divisor, remainder), Less(remainder, negated)]);
        let when_positive = [
            AtMost(ZERO, remainder),
            AtMost(remainder, dividend),
            AtMost(opposite, quotient),
            AtMost(quotient, dividend),
        ];
        self.add(&[divides, AtMost(ZERO, dividend)], &when_positive);
        let when_negative = [
            AtMost(remainder, ZERO),
            AtMost(dividend, remainder),
            AtMost(dividend, quotient),
            AtMost(quotient, opposite),
        ];
        self.add(&[divides, AtMost(dividend, ZERO)], &when_negative);
        self.add(&[AtMost(ZERO, dividend), Less(ZERO, divisor)], &[AtMost(ZERO, quotient)]);
        self.add(
            &[AtMost(ZERO, dividend), Less(dividend, divisor)],
            &[Equal(quotient, ZERO), Equal(remainder, dividend)],
        );
        let (reduced, one) = (self.terms.minus(dividend, divisor), self.terms.int(1));
        self.add(&[AtMost(ZERO, reduced), Less(reduced, divisor)], &[Equal(quotient, one), Equal(remainder, reduced)]);
    }

    pub(super) fn in_width(&mut self, operands: &[Id], width: Width) -> Claim {
        let each: Vec<Id> = operands.iter().map(|it| self.terms.lies_in(*it, Interval::of_width(width))).collect();
        Holds(self.terms.and(&each))
    }

    fn bits(&mut self, term: Id, op: BitOp, width: Width, one: Id, other: Id) {
        let (fit, ones) = (self.in_width(&[one, other], width), self.terms.int(-1));
        match op {
            BitOp::And => {
                for (side, mask) in [(one, other), (other, one)] {
                    self.add(&[fit, AtMost(ZERO, side)], &[AtMost(ZERO, term), AtMost(term, side)]);
                    self.add(&[fit, Equal(mask, ones)], &[Equal(term, side)]);
                    self.add(&[fit, Less(mask, ZERO)], &[AtMost(term, side)]);
                    let sum = self.terms.plus(side, mask);
                    self.add(&[fit, Less(mask, ZERO)], &[Less(sum, term)]);
                }
                self.add(&[fit, Equal(one, other)], &[Equal(term, one)]);
                let (sum, top) = (self.terms.plus(one, other), self.terms.int(width.max()));
                let union = self.terms.minus(sum, term);
                self.add(&[fit], &[AtMost(union, top)]);
            }
            BitOp::Or | BitOp::Xor => {
                let common = self.terms.bits(BitOp::And, width, one, other);
                let value = self.terms.from_common_bits(op, one, other, common);
                self.add(&[fit], &[Equal(term, value)]);
            }
            BitOp::ShiftLeft => {}
            BitOp::ShiftRight | BitOp::ShiftRightUnsigned => {
                self.add(&[fit, AtMost(ZERO, one)], &[AtMost(ZERO, term), AtMost(term, one)]);
            }
        }
    }

    /// What a shift gives for each distance.
    fn shifts(&mut self, term: Id, op: BitOp, width: Width, value: Id, distance: Id) {
        let fit = self.in_width(&[value], width);
        for amount in 0..width.bits {
            let (shifted, amount) = (self.terms.shift(op, width, value, amount.into()), self.terms.int(amount.into()));
            self.add(&[fit, Equal(distance, amount)], &[Equal(term, shifted)]);
        }
    }

    /// What `&` gives where one side has the given value, and where the sides use different halves.
    fn conjunction(&mut self, term: Id, width: Width, sides: [(Id, i128); 2]) {
        let fit = self.in_width(&[sides[0].0, sides[1].0], width);
        for [(side, value), (other, _)] in [sides, [sides[1], sides[0]]] {
            let zeros = value.trailing_zeros().min(width.bits.into());
            let (low_bits, limit) = (self.terms.wrap(side, 0, 1 << zeros), self.terms.int(1 << zeros));
            self.add(&[fit, Equal(low_bits, ZERO), AtMost(ZERO, other), Less(other, limit)], &[Equal(term, ZERO)]);
            if (value ^ (value << 1)).count_ones() <= 4 && Interval::of_width(width).contains(value) {
                let (mask, masked) = (self.terms.int(value), self.terms.masked(other, value));
                self.add(&[fit, Equal(side, mask)], &[Equal(term, masked)]);
            }
        }
    }
}

/// What the solver is told of an abstracted term as soon as it meets it.
pub fn basic_lemmas(terms: &mut Terms, term: Id) -> Vec<Id> {
    let (op, operands) = (terms.op(term).clone(), terms.children(term));
    let mut laws = Laws { terms, laws: Vec::new() };
    laws.range(term);
    match op {
        Op::Wrap { low, size } => laws.wrap(term, operands[0], low, size),
        Op::Product => laws.tangents(term, 0, 0).unwrap_or_default(),
        Op::Quotient | Op::Remainder => laws.division(operands[0], operands[1]),
        Op::Bits(op, width) => laws.bits(term, op, width, operands[0], operands[1]),
        Op::Floating(op) => laws.conversion(term, op, operands[0]),
        _ => {}
    }
    laws.laws
}

impl Round<'_> {
    /// Refutes the model wherever it has a relevant abstracted term wrong.
    pub(super) fn correct_operators(&mut self) {
        let (mut at, mut divisions, mut is_right) = (0, Vec::new(), true);
        while let Some(&term) = self.abstracted.get(at) {
            at += 1;
            let (op, operands) = (self.terms.op(term).clone(), self.terms.children(term));
            if matches!(op, Op::Quotient | Op::Remainder) {
                // Its basic lemmas define it by a product.
                let quotient = self.terms.quotient(operands[0], operands[1]);
                let multiple = self.terms.times(operands[1], quotient);
                let products = self.terms.linear(multiple).parts.into_iter().map(|part| part.0);
                self.abstracted.extend(products.filter(|it| *self.terms.op(*it) == Op::Product));
                divisions.push((term, op));
                continue;
            }
            let obstacle = match op {
                Op::Product | Op::Wrap { .. } => Obstacle::Nonlinear,
                Op::Bits(..) => Obstacle::Bits,
                _ => Obstacle::Floats,
            };
            let exact = self.model.exact(self.terms, term);
            if exact.is_none() || exact != self.model.value(self.terms, term) {
                self.doubt(obstacle);
                self.correct(term, &op, exact, obstacle);
                is_right = false;
            }
        }
        // No model with a wrong quotient may pass for a counterexample.
        for (term, op) in divisions.into_iter().filter(|_| is_right) {
            let exact = self.model.exact(self.terms, term);
            if exact.is_some() && exact != self.model.value(self.terms, term) {
                self.doubt(Obstacle::Nonlinear);
                self.correct(term, &op, exact, Obstacle::Nonlinear);
            }
        }
    }

    fn correct(&mut self, term: Id, op: &Op, exact: Option<Value>, obstacle: Obstacle) {
        let operands = self.terms.children(term);
        let values: Option<Vec<Value>> = operands.iter().map(|it| self.model.value(self.terms, *it)).collect();
        let Some(values) = values else { return };
        let count = self.library.corrections.entry(term).or_default();
        *count += 1;
        let count = *count;
        let mut laws = Laws { terms: self.terms, laws: Vec::new() };
        let integers: Vec<i128> = values.iter().filter_map(|it| it.as_int()).collect();
        match *op {
            Op::Wrap { low, size } => {
                let shifted = laws.terms.offset(operands[0], -low);
                let periods = laws.terms.floor(shifted, size);
                let value = laws.terms.plus_scaled(operands[0], -size, periods);
                laws.add(&[], &[Equal(term, value)]);
            }
            Op::Bits(op @ (BitOp::ShiftLeft | BitOp::ShiftRight | BitOp::ShiftRightUnsigned), width) => {
                laws.shifts(term, op, width, operands[0], operands[1]);
            }
            Op::Product => {
                let laws = self.product_laws(term, &integers);
                laws.into_iter().for_each(|law| self.propose_law(law, obstacle));
                return self.findings.natives.extend((count >= PATIENCE).then_some(term));
            }
            _ => {
                if let Op::Bits(_, width) = *op {
                    let common = laws.terms.bits(BitOp::And, width, operands[0], operands[1]);
                    laws.conjunction(common, width, [(operands[0], integers[0]), (operands[1], integers[1])]);
                }
                if let Op::Floating(op) = *op {
                    laws.conversion_bounds(term, op, &self.bounds);
                }
                laws.point(term, &values, exact);
                self.findings.natives.extend((count >= PATIENCE).then_some(term));
            }
        }
        laws.laws.into_iter().for_each(|law| self.propose_law(law, obstacle));
    }

    /// Tangents at the model's point and at the factors' known bounds, and the order of products with a shared factor.
    fn product_laws(&mut self, product: Id, values: &[i128]) -> Vec<Id> {
        let mut laws = Laws { terms: self.terms, laws: Vec::new() };
        let (one, other) = laws.factors(product);
        if *laws.terms.op(other) == Op::Product && !self.abstracted.contains(&other) {
            self.abstracted.push(other);
        }
        let rest = values[1..].iter().try_fold(1i128, |all, it| all.checked_mul(*it)).filter(|it| *it != i128::MIN);
        let corners = |factor: Id| {
            let holding = self
                .bounds
                .iter()
                .filter(|it| it.0 == factor)
                .fold(laws.terms.own_range(factor), |all, it| all.meet(it.1));
            holding.lower().into_iter().chain(holding.upper()).collect::<Vec<_>>()
        };
        let (across, down) = (corners(one), corners(other));
        let points = across.iter().flat_map(|a| down.iter().map(move |b| (*a, *b)));
        for (a, b) in points.chain(rest.map(|rest| (values[0], rest))) {
            laws.tangents(product, a, b);
        }
        let is_binary = |terms: &Terms, it: Id| *terms.op(it) == Op::Product && terms.operands(it).len() == 2;
        let peers: Vec<Id> =
            self.abstracted.iter().copied().filter(|it| *it != product && is_binary(laws.terms, *it)).collect();
        for peer in peers.into_iter().take(8) {
            let (left, right) = laws.factors(peer);
            for (shared, own) in [(one, other), (other, one)] {
                if let Some(theirs) = [(left, right), (right, left)].into_iter().find(|it| it.0 == shared) {
                    laws.order(shared, (own, product), (theirs.1, peer));
                }
            }
        }
        laws.laws
    }
}

impl Laws<'_> {
    /// The value of a term at one point.
    fn point(&mut self, term: Id, values: &[Value], exact: Option<Value>) -> Option<()> {
        let mut premises = Vec::new();
        for (operand, value) in self.terms.children(term).into_iter().zip(values) {
            premises.push(Equal(operand, self.terms.constant(*value, self.terms.sort(operand))?));
        }
        let result = self.terms.constant(exact?, self.terms.sort(term))?;
        self.add(&premises, &[Equal(term, result)]);
        Some(())
    }

    /// Two multiples of `shared`, each with its other factor, differ by at least `shared` if those factors differ.
    fn order(&mut self, shared: Id, one: (Id, Id), other: (Id, Id)) {
        for (small, large) in [(one, other), (other, one)] {
            let next = self.terms.plus(small.1, shared);
            self.add(&[Less(small.0, large.0), AtMost(ZERO, shared)], &[AtMost(next, large.1)]);
            self.add(&[Less(small.0, large.0), AtMost(shared, ZERO)], &[AtMost(large.1, next)]);
        }
        self.add(&[Equal(one.0, other.0)], &[Equal(one.1, other.1)]);
    }
}
