//! Java's values, and its operators on them. An operand of the wrong type is a panic.

use jvouch_semantics::model::{Constant, Primitive, Type};
use jvouch_semantics::tree::{BinaryOp, UnaryOp};

#[derive(Clone, Debug, PartialEq)]
pub enum Datum {
    Boolean(bool),
    Integer(i64),
    /// A `float` too, which each operation rounds.
    Real(f64),
    Null,
    Object(usize),
    Text(String),
    /// An `Integer`.
    Boxed(i64),
}

use Datum::*;

impl Datum {
    pub fn of(constant: &Constant) -> Datum {
        match constant {
            Constant::Boolean(it) => Boolean(*it),
            Constant::Integer(it) => Integer(*it),
            Constant::Float(bits) => Real(f32::from_bits(*bits).into()),
            Constant::Double(bits) => Real(f64::from_bits(*bits)),
            Constant::String(units) => Text(String::from_utf16_lossy(units)),
        }
    }

    pub fn default_of(ty: &Type) -> Datum {
        match ty.as_primitive() {
            None => Null,
            Some(Primitive::Boolean) => Boolean(false),
            Some(_) => Integer(0).converted(ty),
        }
    }

    pub fn integer(&self) -> i64 {
        if let Integer(it) = self { *it } else { panic!("{self:?} is no integer") }
    }

    pub fn truth(&self) -> bool {
        if let Boolean(it) = self { *it } else { panic!("{self:?} is no boolean") }
    }

    pub fn converted(self, to: &Type) -> Datum {
        match (self, to.as_primitive().unwrap()) {
            (Integer(it), Primitive::Byte) => Integer((it as i8).into()),
            (Integer(it), Primitive::Short) => Integer((it as i16).into()),
            (Integer(it), Primitive::Char) => Integer((it as u16).into()),
            (Integer(it), Primitive::Int) => Integer((it as i32).into()),
            (Integer(it), Primitive::Long) => Integer(it),
            (Integer(it), Primitive::Float) => Real((it as f32).into()),
            (Integer(it), Primitive::Double) => Real(it as f64),
            (Real(it), Primitive::Float) => Real((it as f32).into()),
            (Real(it), Primitive::Double) => Real(it),
            (Real(it), Primitive::Long) => Integer(it as i64),
            (Real(it), _) => Integer((it as i32).into()).converted(to),
            other => panic!("no conversion for {other:?}"),
        }
    }

    pub fn printed(&self, ty: &Type) -> String {
        match self {
            Integer(it) if ty.as_primitive() == Some(Primitive::Char) => char::from(*it as u8).to_string(),
            Integer(it) | Boxed(it) => it.to_string(),
            Boolean(it) => it.to_string(),
            Text(it) => it.clone(),
            Null => "null".to_owned(),
            other => panic!("{other:?} does not print by itself"),
        }
    }
}

pub fn unary(op: UnaryOp, operand: Datum, ty: &Type) -> Datum {
    match (op, operand) {
        (UnaryOp::Not, Boolean(it)) => Boolean(!it),
        (UnaryOp::Plus, it) => it,
        (UnaryOp::Negate, Real(it)) => Real(-it),
        (UnaryOp::Negate, Integer(it)) => Integer(it.wrapping_neg()).converted(ty),
        (UnaryOp::Complement, Integer(it)) => Integer(!it),
        other => panic!("no operator for {other:?}"),
    }
}

fn compared<T: PartialOrd>(op: BinaryOp, left: T, right: T) -> Datum {
    Boolean(match op {
        BinaryOp::Less => left < right,
        BinaryOp::LessOrEqual => left <= right,
        BinaryOp::Greater => left > right,
        _ => left >= right,
    })
}

pub fn binary(op: BinaryOp, left: Datum, right: Datum, ty: &Type) -> Datum {
    use BinaryOp::*;
    let is_long = *ty == Type::LONG;
    let distance = |it: i64| it & if is_long { 63 } else { 31 };
    let number = match (op, left, right) {
        (Equal | NotEqual, left, right) => return Boolean((left == right) == (op == Equal)),
        (Less | LessOrEqual | Greater | GreaterOrEqual, Integer(a), Integer(b)) => return compared(op, a, b),
        (Less | LessOrEqual | Greater | GreaterOrEqual, Real(a), Real(b)) => return compared(op, a, b),
        (BitAnd, Boolean(a), Boolean(b)) => return Boolean(a & b),
        (BitOr, Boolean(a), Boolean(b)) => return Boolean(a | b),
        (BitXor, Boolean(a), Boolean(b)) => return Boolean(a ^ b),
        (Add, Integer(a), Integer(b)) => Integer(a.wrapping_add(b)),
        (Subtract, Integer(a), Integer(b)) => Integer(a.wrapping_sub(b)),
        (Multiply, Integer(a), Integer(b)) => Integer(a.wrapping_mul(b)),
        (Divide, Integer(a), Integer(b)) => Integer(a.wrapping_div(b)),
        (Remainder, Integer(a), Integer(b)) => Integer(a.wrapping_rem(b)),
        (BitAnd, Integer(a), Integer(b)) => Integer(a & b),
        (BitOr, Integer(a), Integer(b)) => Integer(a | b),
        (BitXor, Integer(a), Integer(b)) => Integer(a ^ b),
        (ShiftLeft, Integer(a), Integer(b)) => Integer(a << distance(b)),
        (ShiftRight, Integer(a), Integer(b)) => Integer(a >> distance(b)),
        (ShiftRightUnsigned, Integer(a), Integer(b)) if is_long => Integer((a as u64 >> distance(b)) as i64),
        (ShiftRightUnsigned, Integer(a), Integer(b)) => Integer((a as u32 >> distance(b)).into()),
        // A double has over twice a float's digits, so that rounding twice gives the float's own result.
        (Add, Real(a), Real(b)) => Real(a + b),
        (Subtract, Real(a), Real(b)) => Real(a - b),
        (Multiply, Real(a), Real(b)) => Real(a * b),
        (Divide, Real(a), Real(b)) => Real(a / b),
        (Remainder, Real(a), Real(b)) => Real(a % b),
        other => panic!("no operator for {other:?}"),
    };
    number.converted(ty)
}
