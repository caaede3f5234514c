//! Laws of the operators that the solver sees as uninterpreted functions. A few are given up front, and more when a
//! model gets an operator wrong.
//!
//! A lemma is asserted on all paths, so it must hold even of operands that lie outside their operator's width.

use indexmap::IndexSet;
use jvouch_ir::{BitOp, Width};
use jvouch_wp::{Id, Interval, Op, Terms, Value};
use rustc_hash::FxBuildHasher;

use super::Round;
use crate::Obstacle;

/// After this many corrections of one term, the solver is told what the term means.
const PATIENCE: u32 = 5;

/// Collects lemmas of the form `premises => conclusion`.
pub(super) struct Laws<'a> {
    pub terms: &'a mut Terms,
    pub laws: Vec<Id>,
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
const LARGE_FACTOR: i128 = 1 << 20;

impl<'a> Laws<'a> {
    pub(super) fn new(terms: &'a mut Terms) -> Self {
        Laws { terms, laws: Vec::new() }
    }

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

    /// Adds the laws for the sign of a product, given those of its factors. Adds nothing if its coefficients are too
    /// large.
    pub(super) fn signs(&mut self, one: Id, other: Id) {
        let Some(product) = self.terms.exactly(|terms| terms.times(one, other)) else { return };
        self.add(&[AtMost(ZERO, one), AtMost(ZERO, other)], &[AtMost(ZERO, product)]);
        self.add(&[AtMost(one, ZERO), AtMost(other, ZERO)], &[AtMost(ZERO, product)]);
        self.add(&[AtMost(ZERO, one), AtMost(other, ZERO)], &[AtMost(product, ZERO)]);
        self.add(&[AtMost(one, ZERO), AtMost(ZERO, other)], &[AtMost(product, ZERO)]);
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

    /// Bounds on a bit operation.
    pub(super) fn bits(&mut self, term: Id) {
        let (&Op::Bits(op, width), &[one, other]) = (self.terms.op(term), self.terms.operands(term)) else { return };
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
                let (sum, natural) = (self.terms.plus(one, other), [fit, AtMost(ZERO, one), AtMost(ZERO, other)]);
                self.add(&natural, &[AtMost(ZERO, term), AtMost(term, sum)]);
                if op == BitOp::Or {
                    self.add(&natural, &[AtMost(one, term), AtMost(other, term)]);
                }
            }
            _ if self.terms.as_int(one).is_some() => self.shifts(term, op, width, one, other),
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

    /// The value of a term at one point.
    pub(super) fn point(&mut self, term: Id, values: &[Value], exact: Option<Value>) -> Option<()> {
        let mut premises = Vec::new();
        for (operand, value) in self.terms.children(term).into_iter().zip(values) {
            premises.push(Equal(operand, self.terms.constant(*value, self.terms.sort(operand))?));
        }
        let result = self.terms.constant(exact?, self.terms.sort(term))?;
        self.add(&premises, &[Equal(term, result)]);
        Some(())
    }
}

/// Whether the term wraps a large multiple around, as a hash does. Its exact law makes every later query hard.
pub(super) fn is_scrambling(terms: &Terms, term: Id) -> bool {
    let is_large = |it: &(Id, i128)| it.1.abs() >= LARGE_FACTOR;
    matches!(terms.op(term), Op::Wrap { low, .. } if *low < 0)
        && crate::smt::is_abstracted(terms.op(term))
        && terms.linear(terms.operands(term)[0]).parts.iter().any(is_large)
}

/// What the solver is told of an abstracted term as soon as it meets it.
pub fn basic_lemmas(terms: &mut Terms, term: Id) -> Vec<Id> {
    let (op, operands) = (terms.op(term).clone(), terms.children(term));
    let mut laws = Laws::new(terms);
    laws.range(term);
    match op {
        Op::Wrap { low, size } => laws.wrap(term, operands[0], low, size),
        Op::Product => {
            let rest = operands[2..].iter().fold(operands[1], |all, it| laws.terms.times(all, *it));
            laws.signs(operands[0], rest);
        }
        Op::Quotient | Op::Remainder => laws.division(operands[0], operands[1]),
        Op::Floating(op) => laws.conversion(term, op, operands[0]),
        _ => {}
    }
    laws.laws
}

impl Round<'_> {
    pub(super) fn is_wrong(&mut self, term: Id) -> bool {
        let exact = self.model.exact(self.terms, term);
        exact.is_none() || exact != self.model.value(self.terms, term)
    }

    /// Refutes the model wherever it has a relevant abstracted term wrong.
    pub(super) fn correct_operators(&mut self) {
        let (mut products, mut bits, mut divisions) =
            (IndexSet::<Id, FxBuildHasher>::default(), Vec::new(), Vec::new());
        let mut is_right = true;
        for term in self.abstracted.clone() {
            let operands = self.terms.children(term);
            match self.terms.op(term) {
                Op::Quotient | Op::Remainder => {
                    // The basic lemmas of a division define it by a product, so that product must be checked too.
                    let quotient = self.terms.quotient(operands[0], operands[1]);
                    let multiple = self.terms.times(operands[1], quotient);
                    let parts = self.terms.linear(multiple).parts.into_iter().map(|part| part.0);
                    products.extend(parts.filter(|it| *self.terms.op(*it) == Op::Product));
                    divisions.push(term);
                }
                Op::Product => _ = products.insert(term),
                Op::Bits(..) => bits.push(term),
                Op::Wrap { .. } if is_scrambling(self.terms, term) => bits.push(term),
                _ => {
                    if self.is_wrong(term) {
                        self.correct(term);
                        is_right = false;
                    }
                }
            }
        }
        if bits.iter().any(|it| self.is_wrong(*it)) {
            self.doubt(Obstacle::Bits);
            is_right = false;
            // Skip the costly circuits if an instance already refutes the model.
            if !self.has_violation {
                self.correct_bits(&bits);
            }
        }
        let mut at = 0;
        while let Some(&product) = products.get_index(at) {
            let rests = self.splits_of(product).into_iter().take(1).map(|it| it.1);
            products.extend(rests.filter(|it| *self.terms.op(*it) == Op::Product));
            at += 1;
        }
        let products = Vec::from_iter(products);
        let wrong: Vec<Id> = products.iter().copied().filter(|it| self.is_wrong(*it)).collect();
        if !wrong.is_empty() {
            self.doubt(Obstacle::Nonlinear);
            self.correct_products(&products, &wrong);
        }
        // A model with a wrong quotient must not be accepted as a counterexample.
        for term in divisions.into_iter().filter(|_| is_right && wrong.is_empty()) {
            if self.model.exact(self.terms, term).is_some() && self.is_wrong(term) {
                self.correct(term);
            }
        }
    }

    /// Corrects a wrap, a quotient or an operation on floats.
    pub(super) fn correct(&mut self, term: Id) {
        let (op, operands) = (self.terms.op(term).clone(), self.terms.children(term));
        let obstacle = if matches!(op, Op::Floating(_)) { Obstacle::Floats } else { Obstacle::Nonlinear };
        self.doubt(obstacle);
        let values: Option<Vec<Value>> = operands.iter().map(|it| self.model.value(self.terms, *it)).collect();
        let exact = self.model.exact(self.terms, term);
        let mut laws = Laws::new(self.terms);
        match (op, values) {
            (Op::Wrap { low, size }, _) => {
                let shifted = laws.terms.offset(operands[0], -low);
                let periods = laws.terms.floor(shifted, size);
                let value = laws.terms.plus_scaled(operands[0], -size, periods);
                laws.add(&[], &[Equal(term, value)]);
            }
            (op, Some(values)) => {
                laws.point(term, &values, exact);
                if let Op::Floating(op) = op {
                    laws.conversion_bounds(term, op, &self.bounds);
                    let count = self.library.corrections.entry(term).or_default();
                    *count += 1;
                    self.findings.natives.extend((*count >= PATIENCE).then_some(term));
                }
            }
            _ => {}
        }
        laws.laws.into_iter().for_each(|law| self.propose_law(law, obstacle));
    }

    /// Asks for a model in which the term has this value.
    pub(super) fn pin(&mut self, term: Id, value: Value) {
        let pin = self.terms.constant(value, self.terms.sort(term)).map(|it| self.terms.equal(term, it));
        self.findings.pins.extend(pin);
    }
}
