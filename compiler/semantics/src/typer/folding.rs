//! Evaluates constant expressions.

use std::cmp::Ordering;

use crate::model::{Constant, Primitive, Type};
use crate::tree::{BinaryOp, UnaryOp};

/// The low bits of `value`, as a value of an integral type.
pub(super) fn wrap(value: i64, ty: Primitive) -> i64 {
    match ty {
        Primitive::Byte => (value as i8).into(),
        Primitive::Short => (value as i16).into(),
        Primitive::Char => (value as u16).into(),
        Primitive::Int => (value as i32).into(),
        _ => value,
    }
}

fn as_double(value: &Constant) -> Option<f64> {
    match value {
        Constant::Float(bits) => Some(f32::from_bits(*bits).into()),
        Constant::Double(bits) => Some(f64::from_bits(*bits)),
        _ => None,
    }
}

/// Rounds to `float` or `double`. A double is wide enough that rounding a float's operation twice does no harm.
fn floating(value: f64, ty: Primitive) -> Constant {
    match ty {
        Primitive::Float => Constant::Float(if value.is_nan() { f32::NAN } else { value as f32 }.to_bits()),
        _ => Constant::Double(if value.is_nan() { f64::NAN } else { value }.to_bits()),
    }
}

/// The constant as a value of another numeric type.
pub fn convert(value: &Constant, to: Primitive) -> Constant {
    match (value, as_double(value), to) {
        (Constant::Integer(value), _, Primitive::Float) => Constant::Float((*value as f32).to_bits()),
        (Constant::Integer(value), _, Primitive::Double) => floating(*value as f64, to),
        (Constant::Integer(value), _, _) => Constant::Integer(wrap(*value, to)),
        (_, Some(value), Primitive::Float | Primitive::Double) => floating(value, to),
        (_, Some(value), Primitive::Long) => Constant::Integer(value as i64),
        (_, Some(value), _) => Constant::Integer(wrap((value as i32).into(), to)),
        (_, None, _) => value.clone(),
    }
}

/// The operand is promoted to `ty`.
pub(super) fn unary(op: UnaryOp, operand: &Constant, ty: Primitive) -> Option<Constant> {
    Some(match (op, operand) {
        (UnaryOp::Plus, _) => operand.clone(),
        (UnaryOp::Not, Constant::Boolean(value)) => Constant::Boolean(!value),
        (UnaryOp::Negate, Constant::Integer(value)) => Constant::Integer(wrap(value.wrapping_neg(), ty)),
        (UnaryOp::Complement, Constant::Integer(value)) => Constant::Integer(!value),
        (UnaryOp::Negate, _) => floating(-as_double(operand)?, ty),
        _ => return None,
    })
}

/// `ty` is the promoted type of the left operand. None for a division by zero.
pub(super) fn binary(op: BinaryOp, left: &Constant, right: &Constant, ty: &Type) -> Option<Constant> {
    match (left, right) {
        (Constant::Boolean(left), Constant::Boolean(right)) => match op {
            BinaryOp::And | BinaryOp::BitAnd => Some(Constant::Boolean(left & right)),
            BinaryOp::Or | BinaryOp::BitOr => Some(Constant::Boolean(left | right)),
            BinaryOp::BitXor => Some(Constant::Boolean(left ^ right)),
            _ => compare(op, Some(left.cmp(right))),
        },
        (Constant::String(left), Constant::String(right)) => compare(op, Some(left.cmp(right))),
        (Constant::Integer(left), Constant::Integer(right)) => {
            compare(op, Some(left.cmp(right))).or_else(|| integral(op, *left, *right, ty.as_primitive()?))
        }
        _ => {
            let (left, right) = (as_double(left)?, as_double(right)?);
            let value = match op {
                BinaryOp::Add => left + right,
                BinaryOp::Subtract => left - right,
                BinaryOp::Multiply => left * right,
                BinaryOp::Divide => left / right,
                BinaryOp::Remainder => left % right,
                _ => return compare(op, left.partial_cmp(&right)),
            };
            Some(floating(value, ty.as_primitive()?))
        }
    }
}

fn compare(op: BinaryOp, order: Option<Ordering>) -> Option<Constant> {
    let holds = match op {
        BinaryOp::Equal => Ordering::is_eq,
        BinaryOp::Less => Ordering::is_lt,
        BinaryOp::LessOrEqual => Ordering::is_le,
        BinaryOp::Greater => Ordering::is_gt,
        BinaryOp::GreaterOrEqual => Ordering::is_ge,
        BinaryOp::NotEqual => return Some(Constant::Boolean(order != Some(Ordering::Equal))),
        _ => return None,
    };
    Some(Constant::Boolean(order.is_some_and(holds)))
}

fn integral(op: BinaryOp, left: i64, right: i64, ty: Primitive) -> Option<Constant> {
    let is_long = ty == Primitive::Long;
    let distance = right & if is_long { 63 } else { 31 };
    let value = match op {
        BinaryOp::Add => left.wrapping_add(right),
        BinaryOp::Subtract => left.wrapping_sub(right),
        BinaryOp::Multiply => left.wrapping_mul(right),
        BinaryOp::Divide if right != 0 => left.wrapping_div(right),
        BinaryOp::Remainder if right != 0 => left.wrapping_rem(right),
        BinaryOp::ShiftLeft => left << distance,
        BinaryOp::ShiftRight => left >> distance,
        BinaryOp::ShiftRightUnsigned if is_long => (left as u64 >> distance) as i64,
        BinaryOp::ShiftRightUnsigned => (left as u32 >> distance).into(),
        BinaryOp::BitAnd => left & right,
        BinaryOp::BitOr => left | right,
        BinaryOp::BitXor => left ^ right,
        _ => return None,
    };
    Some(Constant::Integer(wrap(value, ty)))
}

/// Appends what string conversion makes of a constant of this type.
pub fn append_text(text: &mut Vec<u16>, value: &Constant, ty: &Type) {
    let spelled = match value {
        Constant::String(units) => return text.extend_from_slice(units),
        Constant::Integer(unit) if ty.as_primitive() == Some(Primitive::Char) => return text.push(*unit as u16),
        Constant::Integer(value) => value.to_string(),
        Constant::Boolean(value) => value.to_string(),
        Constant::Float(bits) => floating_text(f32::from_bits(*bits)),
        Constant::Double(bits) => floating_text(f64::from_bits(*bits)),
    };
    text.extend(spelled.encode_utf16());
}

/// The shortest digits that name the value, but at least two, and an exponent outside the middle range.
fn floating_text<T: Into<f64> + Copy + std::fmt::LowerExp + std::fmt::Display>(value: T) -> String {
    let wide: f64 = value.into();
    if wide.is_nan() {
        return "NaN".into();
    }
    if wide.is_infinite() {
        return if wide < 0.0 { "-Infinity" } else { "Infinity" }.into();
    }
    if wide == 0.0 || (1e-3..1e7).contains(&wide.abs()) {
        return if wide.fract() == 0.0 { format!("{value}.0") } else { value.to_string() };
    }
    let shortest = format!("{value:e}");
    if shortest.contains('.') { shortest } else { format!("{value:.1e}") }.replace('e', "E")
}
