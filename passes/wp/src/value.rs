//! What the operators mean on concrete values. Constant folding and the checking of models share this.

use jvouch_ir::{BitOp, FloatOp, Width};

use crate::{Op, Sort};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Bool(bool),
    Int(i128),
    /// The bits of a float of the term's sort, with one pattern for all NaNs.
    Float(u64),
    /// A map or an opaque value, of which only the identity is known.
    Token(u32),
}

impl Value {
    pub fn as_bool(self) -> Option<bool> {
        if let Value::Bool(value) = self { Some(value) } else { None }
    }

    pub fn as_int(self) -> Option<i128> {
        if let Value::Int(value) = self { Some(value) } else { None }
    }

    pub fn as_float(self, sort: Sort) -> Option<f64> {
        let Value::Float(bits) = self else { return None };
        Some(if sort == Sort::FLOAT32 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) })
    }

    /// Rounds to the sort. A single `float` operation gives the correct result when it is done in doubles and then
    /// rounded.
    pub fn float(value: f64, sort: Sort) -> Value {
        Value::Float(match (sort == Sort::FLOAT32, value.is_nan()) {
            (true, true) => 0x7fc0_0000,
            (true, false) => (value as f32).to_bits().into(),
            (false, true) => 0x7ff8 << 48,
            (false, false) => value.to_bits(),
        })
    }
}

/// The value of an operator, unless it is unspecified for these operands or too large. `operand_sort` is the sort of
/// the first operand.
pub fn evaluate(op: &Op, operands: &[Value], operand_sort: Sort, sort: Sort) -> Option<Value> {
    let int = |at: usize| operands[at].as_int();
    Some(match *op {
        Op::Bool(value) => Value::Bool(value),
        Op::Float(bits) => Value::Float(bits),
        Op::Sum(constant, ref coefficients) => {
            let mut parts = operands.iter().zip(coefficients);
            Value::Int(
                parts.try_fold(constant, |total, (value, it)| total.checked_add(value.as_int()?.checked_mul(*it)?))?,
            )
        }
        Op::Not => Value::Bool(!operands[0].as_bool()?),
        Op::And => Value::Bool(!operands.contains(&Value::Bool(false))),
        Op::IfThenElse => operands[if operands[0].as_bool()? { 1 } else { 2 }],
        Op::Equal => Value::Bool(operands[0] == operands[1]),
        Op::AtMost(bound) => Value::Bool(int(0)? <= bound),
        Op::Is(value) => Value::Bool(int(0)? == value),
        Op::Wrap { low, size } => Value::Int(wrapped(int(0)?, low, size)),
        Op::Floor(divisor) => Value::Int(int(0)?.div_euclid(divisor)),
        Op::Product => Value::Int(operands.iter().try_fold(1i128, |all, it| all.checked_mul(it.as_int()?))?),
        Op::Quotient => Value::Int(int(0)?.checked_div(int(1)?)?),
        Op::Remainder => Value::Int(int(0)?.checked_rem(int(1)?)?),
        Op::Bits(op, width) => Value::Int(bits(op, width, int(0)?, int(1)?)),
        Op::Floating(op) => floating(op, operands, operand_sort, sort)?,
        _ => return None,
    })
}

fn wrapped(value: i128, low: i128, size: i128) -> i128 {
    (value.rem_euclid(size) - low).rem_euclid(size) + low
}

fn bits(op: BitOp, width: Width, one: i128, other: i128) -> i128 {
    let (size, distance) = (1 << width.bits, other.rem_euclid(width.bits.into()));
    let result = match op {
        BitOp::And => one & other,
        BitOp::Or => one | other,
        BitOp::Xor => one ^ other,
        BitOp::ShiftLeft => one << distance,
        BitOp::ShiftRight => wrapped(one, width.min(), size) >> distance,
        BitOp::ShiftRightUnsigned => one.rem_euclid(size) >> distance,
    };
    wrapped(result, width.min(), size)
}

fn floating(op: FloatOp, operands: &[Value], operand_sort: Sort, sort: Sort) -> Option<Value> {
    if let Value::Int(value) = operands[0] {
        // Going through a double would round twice.
        return Some(Value::float(if sort == Sort::FLOAT32 { (value as f32).into() } else { value as f64 }, sort));
    }
    let (one, other) = (operands[0].as_float(operand_sort)?, operands.last()?.as_float(operand_sort)?);
    Some(match op {
        FloatOp::Negate => Value::float(-one, sort),
        FloatOp::Add => Value::float(one + other, sort),
        FloatOp::Subtract => Value::float(one - other, sort),
        FloatOp::Multiply => Value::float(one * other, sort),
        FloatOp::Divide => Value::float(one / other, sort),
        FloatOp::Remainder => Value::float(one % other, sort),
        FloatOp::Less => Value::Bool(one < other),
        FloatOp::LessOrEqual => Value::Bool(one <= other),
        FloatOp::Equal => Value::Bool(one == other),
        FloatOp::Convert => Value::float(one, sort),
        FloatOp::ToInt(width) => Value::Int((one as i128).clamp(width.min(), width.max())),
    })
}
