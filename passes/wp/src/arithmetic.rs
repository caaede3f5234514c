//! Products, quotients, wrap-around and floats, and the range that a term's shape gives it.

use jvouch_ir::{FloatOp, Width};
use smallvec::SmallVec;

use crate::{Id, Interval, Linear, Op, Sort, Terms, Value, evaluate};

/// A product of sums with more terms than this is not multiplied out.
const EXPANSION_LIMIT: usize = 24;
const LARGEST_DIVISOR: i128 = 1 << 100;

impl Terms {
    pub fn times(&mut self, one: Id, other: Id) -> Id {
        if let Some(factor) = self.as_int(one) {
            return self.scaled(factor, other);
        }
        if let Some(factor) = self.as_int(other) {
            return self.scaled(factor, one);
        }
        let (left, right) = (self.linear(one), self.linear(other));
        if left.parts.len() * right.parts.len() > EXPANSION_LIMIT {
            return self.monomial(one, other);
        }
        let mut total = self.scaled(left.constant, other);
        for (atom, coefficient) in left.parts {
            let mut row = self.scaled(right.constant, atom);
            for &(second, factor) in &right.parts {
                let monomial = self.monomial(atom, second);
                row = self.plus_scaled(row, factor, monomial);
            }
            total = self.plus_scaled(total, coefficient, row);
        }
        total
    }

    pub(crate) fn written_product(&mut self, one: Id, other: Id) -> Id {
        let is_variable = |it: Id| self.is_closed(it) && self.as_int(it).is_none();
        if is_variable(one) && is_variable(other) && [one, other].iter().any(|it| matches!(self.op(*it), Op::Sum(..))) {
            self.factorings.insert((one, other));
        }
        self.times(one, other)
    }

    fn monomial(&mut self, one: Id, other: Id) -> Id {
        let mut factors = SmallVec::<[Id; 4]>::new();
        for side in [one, other] {
            match self.op(side) {
                Op::Product if self.operands(side).len() < 6 => factors.extend_from_slice(self.operands(side)),
                _ => factors.push(side),
            }
        }
        factors.sort_unstable();
        self.intern(Op::Product, &factors, Sort::INT)
    }

    /// Divides by a positive constant, rounding down.
    pub fn floor(&mut self, term: Id, divisor: i128) -> Id {
        let sum = self.linear(term);
        let (whole, rest): (SmallVec<[_; 4]>, _) = sum.parts.iter().copied().partition(|part| part.1 % divisor == 0);
        let whole = whole.iter().map(|&(atom, coefficient)| (atom, coefficient / divisor)).collect();
        let whole = self.sum(&Linear { constant: sum.constant.div_euclid(divisor), parts: whole });
        let rest = self.sum(&Linear { constant: sum.constant.rem_euclid(divisor), parts: rest });
        let range = self.range(rest).floor(divisor);
        let quotient = match range.only_value() {
            Some(value) => self.int(value),
            None => self.intern(Op::Floor(divisor), &[rest], Sort::INT),
        };
        self.note_range(quotient, range);
        self.plus(whole, quotient)
    }

    pub fn wrap_to(&mut self, term: Id, width: Width) -> Id {
        self.wrap(term, width.min(), 1 << width.bits)
    }

    /// The value in `low..low + size` that is congruent to the term.
    pub fn wrap(&mut self, term: Id, low: i128, size: i128) -> Id {
        if let Some(shifted) = self.shift_into(term, low, size) {
            return shifted;
        }
        let mut operand = self.reduced(term, size, |inner| inner > size);
        let bare = self.reduced(term, size, |_| true);
        if bare != term
            && let Some(shifted) = self.shift_into(bare, low, size)
        {
            return shifted;
        }
        // If the term is within one period of the target range, the wrap is easier to reason about with its original
        // operand.
        if self.range(term).is_within(Interval::between(low - size, low + 2 * size)) {
            operand = term;
        }
        let wrapped = self.intern(Op::Wrap { low, size }, &[operand], Sort::INT);
        self.settle(wrapped)
    }

    /// The wrapped value, if the term is known to lie within one period.
    fn shift_into(&mut self, term: Id, low: i128, size: i128) -> Option<Id> {
        let wanted = Interval::between(low, low + size - 1);
        let period = self.range_towards(term, wanted).plus(Interval::point(-low)).floor(size).only_value()?;
        let size = self.int(size);
        Some(if period == 0 { term } else { self.plus_scaled(term, -period, size) })
    }

    /// A term that is congruent modulo `size`. It drops multiples of `size`, and the inner wraps whose size passes
    /// `accept`.
    fn reduced(&mut self, term: Id, size: i128, accept: impl Fn(i128) -> bool) -> Id {
        let sum = self.linear(term);
        let mut total = self.int(sum.constant % size);
        for (atom, coefficient) in sum.parts {
            let is_redundant =
                matches!(*self.op(atom), Op::Wrap { size: inner, .. } if inner % size == 0 && accept(inner));
            let atom = if is_redundant && coefficient.abs() == 1 { self.operands(atom)[0] } else { atom };
            total = self.plus_scaled(total, coefficient % size, atom);
        }
        total
    }

    /// Applies an odd function, one with `f(-x) == -f(x)`, given its definition for operands that are not negative.
    fn by_sign(&mut self, term: Id, mut function: impl FnMut(&mut Terms, Id) -> Id) -> Id {
        let not_negative = self.at_most(Id::ZERO, term);
        if not_negative == Id::TRUE {
            return function(self, term);
        }
        let negated = self.scaled(-1, term);
        let mirrored = function(self, negated);
        let mirrored = self.scaled(-1, mirrored);
        let direct = function(self, term);
        self.choose(not_negative, direct, mirrored)
    }

    fn constant_divisor(&self, divisor: Id) -> Option<i128> {
        self.as_int(divisor).filter(|it| *it != 0 && it.abs() < LARGEST_DIVISOR)
    }

    /// Divides, truncating toward zero.
    pub fn quotient(&mut self, dividend: Id, divisor: Id) -> Id {
        let Some(constant) = self.constant_divisor(divisor) else {
            return self.by_variable(Op::Quotient, dividend, divisor);
        };
        let quotient = self.by_sign(dividend, |terms, it| terms.floor(it, constant.abs()));
        self.scaled(constant.signum(), quotient)
    }

    pub fn remainder(&mut self, dividend: Id, divisor: Id) -> Id {
        match self.constant_divisor(divisor) {
            Some(constant) => self.by_sign(dividend, |terms, it| terms.wrap(it, 0, constant.abs())),
            None => self.by_variable(Op::Remainder, dividend, divisor),
        }
    }

    fn by_variable(&mut self, op: Op, dividend: Id, divisor: Id) -> Id {
        let result = self.intern(op.clone(), &[dividend, divisor], Sort::INT);
        if self.equal(divisor, Id::ZERO) == Id::FALSE {
            let (above, below) = (self.range(dividend).hull(Interval::point(0)), self.range(divisor));
            let range = match op {
                Op::Quotient if below.low >= 0 => above,
                Op::Quotient => above.mirrored(),
                _ => {
                    above.meet(Interval::new(None, below.mirrored().upper().map(|it| it - 1)).hull(Interval::point(0)))
                }
            };
            self.note_range(result, range);
        }
        self.settle(result)
    }

    pub fn constant(&mut self, value: Value, sort: Sort) -> Option<Id> {
        match value {
            Value::Bool(value) => Some(self.bool(value)),
            Value::Int(value) => self.try_int(value),
            Value::Float(bits) => Some(self.intern(Op::Float(bits), &[], sort)),
            Value::Token(_) => None,
        }
    }

    pub fn as_value(&self, id: Id) -> Option<Value> {
        match *self.op(id) {
            Op::Bool(value) => Some(Value::Bool(value)),
            Op::Float(bits) => Some(Value::Float(bits)),
            _ => self.as_int(id).map(Value::Int),
        }
    }

    /// The result of an operator whose operands are all constants.
    pub(crate) fn folded(&mut self, op: &Op, operands: &[Id], sort: Sort) -> Option<Id> {
        let values: SmallVec<[Value; 2]> = operands.iter().map(|it| self.as_value(*it)).collect::<Option<_>>()?;
        self.constant(evaluate(op, &values, self.sort(operands[0]), sort)?, sort)
    }

    pub fn floating(&mut self, op: FloatOp, operands: &[Id], sort: Sort) -> Id {
        if let Some(constant) = self.folded(&Op::Floating(op), operands, sort) {
            return constant;
        }
        let integers: Option<SmallVec<[Id; 2]>> = operands.iter().map(|it| self.exact_integer(*it)).collect();
        match (op, integers.as_deref()) {
            (FloatOp::Convert, _) if self.sort(operands[0]) == sort => operands[0],
            (FloatOp::Less, Some(&[one, other])) => self.less(one, other),
            (FloatOp::LessOrEqual, Some(&[one, other])) => self.at_most(one, other),
            (FloatOp::Equal, Some(&[one, other])) => self.equal(one, other),
            (FloatOp::ToInt(width), Some(&[value])) if self.range(value).is_within(Interval::of_width(width)) => value,
            _ => {
                let mut operands = SmallVec::<[Id; 2]>::from_slice(operands);
                if matches!(op, FloatOp::Add | FloatOp::Multiply | FloatOp::Equal) {
                    operands.sort_unstable();
                }
                let result = self.intern(Op::Floating(op), &operands, sort);
                self.settle(result)
            }
        }
    }

    /// The integer that a float was converted from, if that cannot have rounded.
    fn exact_integer(&mut self, float: Id) -> Option<Id> {
        let digits = if self.sort(float) == Sort::FLOAT32 { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS };
        let source = *self.operands(float).first().filter(|it| self.sort(**it) == Sort::INT)?;
        let is_exact = self.range(source).is_within(Interval::point(1 << digits).mirrored());
        (*self.op(float) == Op::Floating(FloatOp::Convert) && is_exact).then_some(source)
    }

    /// The range of a term, given the ranges of its operands.
    pub(crate) fn range_from(&self, id: Id, range_of: impl Fn(Id) -> Interval) -> Interval {
        let operands = self.operands(id);
        match *self.op(id) {
            Op::Sum(constant, ref coefficients) => {
                let parts = operands.iter().zip(coefficients).map(|(atom, it)| range_of(*atom).scaled(*it));
                parts.fold(Interval::point(constant), Interval::plus)
            }
            Op::IfThenElse if self.sort(id) == Sort::INT => {
                let branch =
                    |side: usize| range_of(operands[side]).meet(self.implied(operands[0], side == 1, operands[side]));
                branch(1).hull(branch(2))
            }
            Op::Wrap { low, size } => Interval::between(low, low + size - 1),
            Op::Floor(divisor) => range_of(operands[0]).floor(divisor),
            Op::Product => {
                let range = operands.iter().fold(Interval::point(1), |all, it| all.times(range_of(*it)));
                let is_square = operands.chunks(2).all(|pair| pair.len() == 2 && pair[0] == pair[1]);
                range.meet(Interval::new(is_square.then_some(0), None))
            }
            Op::Bits(_, width) | Op::Floating(FloatOp::ToInt(width)) => Interval::of_width(width),
            _ => Interval::ALL,
        }
    }

    pub(crate) fn range_by_shape(&self, id: Id) -> Interval {
        self.range_from(id, |operand| self.own_range(operand))
    }

    /// The range that a comparison implies for a term with the same linear form.
    fn implied(&self, condition: Id, holds: bool, term: Id) -> Interval {
        let Op::AtMost(bound) = *self.op(condition) else { return Interval::ALL };
        let sum = self.linear(term);
        let (factor, form) = sum.factored();
        if form != self.linear(self.operands(condition)[0]) {
            return Interval::ALL;
        }
        let range = if holds { Interval::new(None, Some(bound)) } else { Interval::new(Some(bound + 1), None) };
        range.scaled(factor).plus(Interval::point(sum.constant))
    }
}
