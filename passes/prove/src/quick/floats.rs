//! Models the order of floats by integers, which proves comparisons and signs without bit-level reasoning.
//!
//! A float's rank is the bits of its magnitude, with its sign. Both zeros have rank 0, and NaN lies one above infinity.
//! The laws of arithmetic all follow from this: rounding never moves a result past a value that a float can hold.

use jvouch_ir::FloatOp;
use jvouch_wp::{Id, Interval, Meaning, Op, Sort, Terms, Value};

struct Order<'a> {
    terms: &'a mut Terms,
    sort: Sort,
    laws: Vec<Id>,
}

/// Valid formulas about a float constant or operation.
pub fn order_lemmas(terms: &mut Terms, term: Id) -> Vec<Id> {
    let (op, operands) = (terms.op(term).clone(), terms.children(term));
    let sort = terms.sort(operands.first().copied().unwrap_or(term));
    let mut order = Order { terms, sort, laws: Vec::new() };
    match (op, &operands[..]) {
        (Op::Float(bits), _) => {
            let (rank, value) = (order.rank(term), order.rank_of_bits(bits));
            let is_exact = order.terms.lies_in(rank, Interval::point(value));
            order.laws.push(is_exact);
        }
        (Op::Floating(op), &[one, other]) => order.binary(op, term, one, other),
        (Op::Floating(FloatOp::Negate), &[operand]) => {
            let (result, operand) = (order.rank(term), order.rank(operand));
            let (is_number, opposite) = (order.is_number(operand), order.terms.scaled(-1, operand));
            let value = order.terms.choose(is_number, opposite, operand);
            let law = order.terms.equal(result, value);
            order.laws.push(law);
        }
        _ => {}
    }
    order.laws
}

impl Order<'_> {
    fn rank_of_bits(&self, bits: u64) -> i128 {
        let (sign, infinity) = if self.sort == Sort::FLOAT32 { (1 << 31, 0xFF << 23) } else { (1 << 63, 0x7FF << 52) };
        match bits & (sign - 1) {
            magnitude if magnitude > infinity => i128::from(infinity) + 1,
            magnitude if bits & sign != 0 => -i128::from(magnitude),
            magnitude => magnitude.into(),
        }
    }

    fn rank_of(&self, value: f64) -> i128 {
        let Value::Float(bits) = Value::float(value, self.sort) else { unreachable!("a float is made") };
        self.rank_of_bits(bits)
    }

    fn rank(&mut self, float: Id) -> Id {
        let (function, infinity) = (self.terms.function(Meaning::Rank), self.rank_of(f64::INFINITY));
        let rank = self.terms.apply(function, &[float], Sort::INT);
        let is_rank = self.terms.lies_in(rank, Interval::between(-infinity, infinity + 1));
        self.laws.push(is_rank);
        rank
    }

    /// The formula which says that the float lies in `low..=high`, and so is not NaN.
    fn within(&mut self, rank: Id, low: f64, high: f64) -> Id {
        let range = Interval::between(self.rank_of(low), self.rank_of(high));
        self.terms.lies_in(rank, range)
    }

    fn is_number(&mut self, rank: Id) -> Id {
        self.within(rank, f64::NEG_INFINITY, f64::INFINITY)
    }

    fn is_finite(&mut self, rank: Id) -> Id {
        let largest = self.rank_of(f64::INFINITY) - 1;
        self.terms.lies_in(rank, Interval::between(-largest, largest))
    }

    fn add(&mut self, premises: &[Id], conclusion: Id) {
        let premise = self.terms.and(premises);
        let law = self.terms.implies(premise, conclusion);
        self.laws.push(law);
    }

    fn binary(&mut self, op: FloatOp, term: Id, one: Id, other: Id) {
        let (a, b) = (self.rank(one), self.rank(other));
        let numbers = [self.is_number(a), self.is_number(b)];
        let ordered = match op {
            FloatOp::Less => self.terms.less(a, b),
            FloatOp::LessOrEqual => self.terms.at_most(a, b),
            FloatOp::Equal => self.terms.equal(a, b),
            FloatOp::Remainder => return,
            _ => return self.arithmetic(op, term, [a, b], numbers),
        };
        let holds = self.terms.and(&[numbers[0], numbers[1], ordered]);
        let law = self.terms.equal(term, holds);
        self.laws.push(law);
    }

    fn arithmetic(&mut self, op: FloatOp, term: Id, [a, b]: [Id; 2], numbers: [Id; 2]) {
        let (result, finite) = (self.rank(term), [self.is_finite(a), self.is_finite(b)]);
        let (is_number, both) = (self.is_number(result), self.terms.and(&numbers));
        self.add(&[is_number], both);
        match op {
            FloatOp::Add | FloatOp::Subtract => {
                let b = self.terms.scaled(if op == FloatOp::Add { 1 } else { -1 }, b);
                let (sum, some_finite) = (self.terms.plus(a, b), self.terms.or(&finite));
                let differs = self.terms.equal(sum, Id::ZERO);
                let (differs, valid) = (self.terms.not(differs), [both, is_number]);
                let is_defined = self.terms.or(&[some_finite, differs]);
                self.add(&[both, is_defined], is_number);
                for (change, start) in [(b, a), (a, b), (sum, Id::ZERO)] {
                    self.moves_with(&valid, change, start, result);
                }
                self.stays_finite([a, b], if self.sort == Sort::FLOAT32 { 1e38 } else { 1e307 }, result);
            }
            FloatOp::Multiply => {
                self.add(&finite, is_number);
                self.has_signs_of(is_number, [a, b], result);
                for (factor, scaled) in [(a, b), (b, a)] {
                    let (shrinks, grows) = (self.within(factor, 0.0, 1.0), self.within(factor, 1.0, f64::INFINITY));
                    self.scales(is_number, [shrinks, grows], scaled, result);
                }
                self.stays_finite([a, b], if self.sort == Sort::FLOAT32 { 1e19 } else { 1e154 }, result);
            }
            _ => {
                let is_zero = self.terms.equal(b, Id::ZERO);
                let (divides, some_finite) = (self.terms.not(is_zero), self.terms.or(&finite));
                self.add(&[both, divides, some_finite], is_number);
                // The sign of a zero divisor decides the sign of the result, but both zeros have the same rank.
                let valid = self.terms.and(&[is_number, divides]);
                self.has_signs_of(valid, [a, b], result);
                let (shrinks, grows) = (self.within(b, 1.0, f64::INFINITY), self.within(b, 0.0, 1.0));
                self.scales(valid, [shrinks, grows], a, result);
                let share = [valid, self.terms.at_most(Id::ZERO, a), self.terms.at_most(a, b)];
                let is_fraction = self.within(result, 0.0, 1.0);
                self.add(&share, is_fraction);
            }
        }
    }

    /// Adds the law that the result is at least `start` if `change` is not negative, and at most `start` if it is not
    /// positive.
    fn moves_with(&mut self, valid: &[Id], change: Id, start: Id, result: Id) {
        for ((low, high), (before, after)) in
            [((Id::ZERO, change), (start, result)), ((change, Id::ZERO), (result, start))]
        {
            let (has_sign, is_ordered) = (self.terms.at_most(low, high), self.terms.at_most(before, after));
            self.add(&[valid, &[has_sign]].concat(), is_ordered);
        }
    }

    fn has_signs_of(&mut self, valid: Id, [a, b]: [Id; 2], result: Id) {
        for sign in [1, -1] {
            let (a, b) = (self.terms.scaled(sign, a), self.terms.scaled(sign, b));
            let is_positive = self.terms.at_most(Id::ZERO, a);
            self.moves_with(&[valid, is_positive], b, Id::ZERO, result);
        }
    }

    /// The result lies between zero and the operand if it shrinks, and beyond the operand if it grows.
    fn scales(&mut self, valid: Id, [shrinks, grows]: [Id; 2], operand: Id, result: Id) {
        self.moves_with(&[valid, shrinks], operand, result, operand);
        self.moves_with(&[valid, grows], operand, operand, result);
    }

    fn stays_finite(&mut self, operands: [Id; 2], limit: f64, result: Id) {
        let (small, is_finite) = (operands.map(|it| self.within(it, -limit, limit)), self.is_finite(result));
        self.add(&small, is_finite);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAGNITUDES: [f64; 12] =
        [0.0, 5e-324, 1e-200, 0.3, 1.0, 3.0, 1e19, 1e154, 1e200, 1e307, f64::MAX, f64::INFINITY];

    #[test]
    fn each_law_holds_of_edge_values() {
        use FloatOp::*;
        let values: Vec<f64> = MAGNITUDES.into_iter().flat_map(|it| [it, -it]).chain([f64::NAN]).collect();
        let pairs: Vec<[f64; 2]> = values.iter().flat_map(|a| values.iter().map(|b| [*a, *b])).collect();
        for (sort, op) in [Sort::FLOAT32, Sort::FLOAT64]
            .into_iter()
            .flat_map(|sort| [Add, Subtract, Multiply, Divide, Less, LessOrEqual, Equal].map(|op| (sort, op)))
        {
            let (terms, is_test) = (&mut Terms::default(), matches!(op, Less | LessOrEqual | Equal));
            let result_sort = if is_test { Sort::BOOL } else { sort };
            let symbols = [0, 1].map(|it| terms.symbol(Meaning::Initial(it), sort));
            let term = terms.floating(op, &symbols, result_sort);
            let laws = order_lemmas(terms, term);
            let mut order = Order { terms, sort, laws: Vec::new() };
            for pair in &pairs {
                let operands = pair.map(|it| order.terms.constant(Value::float(it, sort), sort).unwrap());
                let result = order.terms.floating(op, &operands, result_sort);
                let mut known = Vec::new();
                for (unknown, value) in [(symbols[0], operands[0]), (symbols[1], operands[1]), (term, result)] {
                    known.push(match *order.terms.op(value) {
                        Op::Float(bits) => (order.rank(unknown), order.terms.int(order.rank_of_bits(bits))),
                        _ => (unknown, value),
                    });
                }
                for &law in &laws {
                    assert_eq!(order.terms.replace(law, &known), Id::TRUE, "{op:?} of {pair:?}");
                }
            }
        }
    }
}
