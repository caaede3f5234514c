//! Laws of the conversions between integers and floats, whose exact meaning costs the solver seconds.

use jvouch_ir::{FloatOp, Width};
use jvouch_wp::{Id, Interval, Sort, Value};

use super::operators::Claim::{self, AtMost, Equal, Holds, Less};
use super::operators::Laws;

const ZERO: Id = Id::ZERO;

/// The range in which a float of this sort can represent every integer.
fn exact_integers(sort: Sort) -> Interval {
    let limit = 1 << if sort == Sort::FLOAT32 { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS };
    Interval::between(-limit, limit)
}

/// The ends of the ranges that an integer is tested against, and the values just beyond them.
fn thresholds(integer: Id, bounds: &[(Id, Interval)]) -> impl Iterator<Item = i128> {
    let ranges = bounds.iter().filter(move |it| it.0 == integer);
    ranges.flat_map(|it| it.1.lower().into_iter().chain(it.1.upper())).flat_map(|end| end - 1..=end + 1)
}

impl Laws<'_> {
    /// Comparisons of a float with a constant that is exact in its sort.
    fn float_is(&mut self, op: FloatOp, float: Id, constant: f64, constant_first: bool) -> Claim {
        let sort = self.terms.sort(float);
        let constant = self.terms.constant(Value::float(constant, sort), sort).expect("a float is a constant");
        let operands = if constant_first { [constant, float] } else { [float, constant] };
        Holds(self.terms.floating(op, &operands, Sort::BOOL))
    }

    pub(super) fn conversion(&mut self, term: Id, op: FloatOp, source: Id) {
        match op {
            FloatOp::Convert if self.terms.sort(source) == Sort::INT => {
                let fit = self.in_width(&[source], Width::LONG);
                let claims =
                    [(FloatOp::LessOrEqual, -(2f64.powi(63)), true), (FloatOp::LessOrEqual, 2f64.powi(63), false)];
                let finite = claims.map(|(op, constant, first)| self.float_is(op, term, constant, first));
                self.add(&[fit], &finite);
                let signs = [(Less(ZERO, source), 1.0, true), (Less(source, ZERO), -1.0, false)];
                for (premise, bound, first) in signs {
                    let claim = self.float_is(FloatOp::LessOrEqual, term, bound, first);
                    self.add(&[fit, premise], &[claim]);
                }
                let zero = self.terms.floating(FloatOp::Convert, &[ZERO], self.terms.sort(term));
                self.add(&[Equal(source, ZERO)], &[Equal(term, zero)]);
            }
            FloatOp::ToInt(width) => {
                let (low, high) = (self.terms.int(width.min()), self.terms.int(width.max()));
                let is_large = self.float_is(FloatOp::LessOrEqual, source, (width.max() + 1) as f64, true);
                let is_small = self.float_is(FloatOp::LessOrEqual, source, width.min() as f64, false);
                let is_number = self.terms.floating(FloatOp::Equal, &[source, source], Sort::BOOL);
                let is_nan = self.terms.not(is_number);
                self.add(&[is_large], &[Equal(term, high)]);
                self.add(&[is_small], &[Equal(term, low)]);
                self.add(&[Holds(is_nan)], &[Equal(term, ZERO)]);
                let [is_positive, is_negative] =
                    [true, false].map(|it| self.float_is(FloatOp::LessOrEqual, source, 0.0, it));
                self.add(&[is_positive], &[AtMost(ZERO, term)]);
                self.add(&[is_negative], &[AtMost(term, ZERO)]);
            }
            _ => {}
        }
    }

    /// Carries the `bounds` on a conversion's integer side over to its float.
    pub(super) fn conversion_bounds(&mut self, term: Id, op: FloatOp, bounds: &[(Id, Interval)]) {
        let source = self.terms.operands(term)[0];
        match op {
            FloatOp::Convert if self.terms.sort(source) == Sort::INT => {
                let exact = exact_integers(self.terms.sort(term));
                thresholds(source, bounds).filter(|it| exact.contains(*it)).for_each(|it| self.rounding(term, it));
            }
            FloatOp::ToInt(width) => {
                let exact = exact_integers(self.terms.sort(source)).meet(Interval::of_width(width));
                thresholds(term, bounds).filter(|it| exact.contains(*it)).for_each(|it| self.truncation(term, it));
            }
            _ => {}
        }
    }

    /// Adds the law that rounding keeps an integer on the same side of an exactly representable threshold.
    fn rounding(&mut self, float: Id, threshold: i128) {
        let (integer, limit) = (self.terms.operands(float)[0], self.terms.int(threshold));
        let fit = self.in_width(&[integer], Width::LONG);
        for (side, is_above) in [(AtMost(limit, integer), true), (AtMost(integer, limit), false)] {
            let claim = self.float_is(FloatOp::LessOrEqual, float, threshold as f64, is_above);
            self.add(&[fit, side], &[claim]);
        }
    }

    /// Adds the law that a truncated value reaches a nonzero threshold if and only if its float does.
    fn truncation(&mut self, integer: Id, threshold: i128) {
        if threshold != 0 {
            let (float, limit) = (self.terms.operands(integer)[0], self.terms.int(threshold));
            let of_float = self.float_is(FloatOp::LessOrEqual, float, threshold as f64, threshold > 0);
            let of_integer = if threshold > 0 { AtMost(limit, integer) } else { AtMost(integer, limit) };
            self.add(&[of_float], &[of_integer]);
            self.add(&[of_integer], &[of_float]);
        }
    }
}
