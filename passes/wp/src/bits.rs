//! Bit operations. With a constant mask or distance they become arithmetic.

use jvouch_ir::{BitOp, Width};

use crate::{Id, Interval, Op, Sort, Terms};

/// A mask with more runs of ones than this stays a bit operation.
const MASK_RUNS: u32 = 4;

impl Terms {
    pub fn bits(&mut self, op: BitOp, width: Width, one: Id, other: Id) -> Id {
        if let Some(constant) = self.folded(&Op::Bits(op, width), &[one, other], Sort::INT) {
            return constant;
        }
        let result = match op {
            BitOp::And | BitOp::Or | BitOp::Xor => self.bitwise(op, width, one.min(other), one.max(other)),
            _ => {
                let distance = self.wrap(other, 0, width.bits.into());
                match self.as_int(distance) {
                    Some(distance) => self.shift(op, width, one, distance as u32),
                    None => self.intern(Op::Bits(op, width), &[one, distance], Sort::INT),
                }
            }
        };
        self.settle(result)
    }

    pub fn shift(&mut self, op: BitOp, width: Width, value: Id, distance: u32) -> Id {
        match op {
            _ if distance == 0 => value,
            BitOp::ShiftLeft => {
                let scaled = self.scaled(1 << distance, value);
                self.wrap_to(scaled, width)
            }
            BitOp::ShiftRightUnsigned => {
                let unsigned = self.wrap(value, 0, 1 << width.bits);
                self.floor(unsigned, 1 << distance)
            }
            _ => self.floor(value, 1 << distance),
        }
    }

    fn bitwise(&mut self, op: BitOp, width: Width, one: Id, other: Id) -> Id {
        if let Some(common) = self.common_bits(one, other).or_else(|| self.common_bits(other, one)) {
            return self.combined_with_common(op, one, other, common);
        }
        if op == BitOp::Xor && *self.op(other) == Op::Bits(op, width) {
            // Cancels `x ^ (x ^ y)`. The inner xor is always `other`, because it is newer than its operand `x`.
            match *self.operands(other) {
                [same, rest] | [rest, same] if same == one => return rest,
                _ => {}
            }
        }
        self.intern(Op::Bits(op, width), &[one, other], Sort::INT)
    }

    /// The result of `&`, `|` or `^`, given that of `&`.
    fn combined_with_common(&mut self, op: BitOp, one: Id, other: Id, common: Id) -> Id {
        let sum = self.plus(one, other);
        match op {
            BitOp::Or => self.minus(sum, common),
            BitOp::Xor => self.plus_scaled(sum, -2, common),
            _ => common,
        }
    }

    /// `value & other`, if it can be expressed in arithmetic.
    fn common_bits(&mut self, value: Id, other: Id) -> Option<Id> {
        if value == other {
            return Some(value);
        }
        if let Some(mask) = self.as_int(other) {
            return ((mask ^ (mask << 1)).count_ones() <= 2 * MASK_RUNS).then(|| self.masked(value, mask));
        }
        let sum = self.linear(other);
        let zeros = sum.parts.iter().fold(sum.constant, |all, part| all | part.1).trailing_zeros().min(64);
        self.range(value).is_within(Interval::between(0, (1 << zeros) - 1)).then_some(Id::ZERO)
    }

    /// `value & mask`.
    fn masked(&mut self, value: Id, mask: i128) -> Id {
        if mask < 0 {
            let cleared = self.masked(value, !mask);
            return self.minus(value, cleared);
        }
        let (mut rest, mut total) = (mask, Id::ZERO);
        while rest != 0 {
            let start = rest.trailing_zeros();
            let length = (rest >> start).trailing_ones();
            let shifted = self.floor(value, 1 << start);
            let run = self.wrap(shifted, 0, 1 << length);
            total = self.plus_scaled(total, 1 << start, run);
            rest &= -1 << (start + length);
        }
        total
    }
}
