//! Unbounded arithmetic, in the narrowest of `int`, `long` and `BigInteger` that is sure to hold each value.

use jvouch_semantics::Arith;
use jvouch_semantics::model::{Primitive, SpecType, Type};
use jvouch_semantics::tree::{BinaryOp, Conversion, Expr, UnaryOp};

use super::{Outcome, Translator, Value, refuse};
use crate::java::{BIG_INTEGER, OBJECT, box_name};

/// How an integer is held, with the bits that it may need, its sign included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    /// Not an integer.
    Other,
    Int(u32),
    Long(u32),
    Big,
}

impl Width {
    pub fn of(ty: &Type) -> Width {
        match ty {
            Type::Primitive(Primitive::Byte) => Width::Int(8),
            Type::Primitive(Primitive::Short) => Width::Int(16),
            Type::Primitive(Primitive::Char) => Width::Int(17),
            Type::Primitive(Primitive::Int) => Width::Int(32),
            Type::Primitive(Primitive::Long) => Width::Long(64),
            Type::Spec(SpecType::BigInt) => Width::Big,
            _ => Width::Other,
        }
    }

    fn bits(self) -> u32 {
        if let Width::Int(bits) | Width::Long(bits) = self { bits } else { 128 }
    }

    fn holding(bits: u32) -> Width {
        if bits <= 64 { Width::Long(bits) } else { Width::Big }
    }

    /// A width that holds the values of both.
    pub fn join(self, other: Width) -> Width {
        match self.max(other) {
            Width::Long(_) => Width::Long(self.bits().max(other.bits())),
            wider => wider,
        }
    }
}

pub(super) fn symbol(operator: BinaryOp) -> &'static str {
    use BinaryOp::*;
    match operator {
        Add => "+",
        Subtract => "-",
        Multiply => "*",
        Divide => "/",
        Remainder => "%",
        ShiftLeft => "<<",
        ShiftRight => ">>",
        ShiftRightUnsigned => ">>>",
        BitAnd | And => "&",
        BitOr | Or => "|",
        BitXor => "^",
        Equal => "==",
        NotEqual => "!=",
        Less => "<",
        LessOrEqual | Implies => "<=",
        Greater => ">",
        GreaterOrEqual => ">=",
    }
}

fn big_method(operator: BinaryOp) -> Outcome<&'static str> {
    Ok(match operator {
        BinaryOp::Add => "add",
        BinaryOp::Subtract => "subtract",
        BinaryOp::Multiply => "multiply",
        BinaryOp::Divide => "divide",
        BinaryOp::Remainder => "remainder",
        BinaryOp::BitAnd => "and",
        BinaryOp::BitOr => "or",
        BinaryOp::BitXor => "xor",
        _ => return refuse("a shift of an unbounded integer"),
    })
}

impl Translator<'_> {
    pub fn type_holding(&self, width: Width, ty: &Type) -> Outcome<String> {
        match width {
            Width::Other => self.holder(ty),
            Width::Int(_) => Ok("int".into()),
            Width::Long(_) => Ok("long".into()),
            Width::Big => Ok(BIG_INTEGER.into()),
        }
    }

    pub fn widened(&self, value: Value, width: Width) -> String {
        match (value.width, width) {
            (Width::Int(_), Width::Long(_)) => format!("((long) {})", value.text),
            (Width::Int(_) | Width::Long(_), Width::Big) => format!("{}.big({})", self.support, value.text),
            _ => value.text,
        }
    }

    /// An integer as a value of a type, wrapped around as by a cast.
    pub fn narrowed(&self, value: Value, ty: &Type) -> Value {
        let Value { text, width } = &value;
        match (width, ty) {
            (Width::Other, _) => value,
            (Width::Big, Type::Primitive(Primitive::Float)) => Value::of(format!("{text}.floatValue()"), ty),
            (Width::Big, Type::Primitive(Primitive::Double)) => Value::of(format!("{text}.doubleValue()"), ty),
            (Width::Big, Type::Primitive(it)) => Value::of(format!("(({}) {text}.longValue())", it.keyword()), ty),
            (Width::Int(_), Type::Primitive(Primitive::Int)) if !text.contains(['(', '[', '.']) => value,
            (_, Type::Primitive(it)) => Value::of(format!("(({}) {text})", it.keyword()), ty),
            _ => Value::of(self.widened(value, Width::Big), ty),
        }
    }

    /// An integer as an `int`. A value that does not fit cannot be an index, so the conversion throws.
    pub(super) fn index(&mut self, expr: &Expr) -> Outcome<String> {
        let Value { text, width } = self.value(expr)?;
        Ok(match width {
            Width::Big => format!("{text}.intValueExact()"),
            Width::Long(_) => format!("java.lang.Math.toIntExact({text})"),
            _ => text,
        })
    }

    /// An integer as the nearest `long`.
    pub(super) fn clamped(&self, value: Value) -> String {
        if value.width == Width::Big { format!("{}.clamp({})", self.support, value.text) } else { value.text }
    }

    pub(super) fn unary(&mut self, operator: UnaryOp, operand: &Expr, ty: &Type) -> Outcome<Value> {
        let value = self.value(operand)?;
        let constant = |text: &str| Value { text: text.into(), width: Width::Int(1) };
        match (operator, value.width) {
            (UnaryOp::Plus, _) => Ok(value),
            (UnaryOp::Not, _) => Ok(Value::plain(format!("(!{})", value.text))),
            (_, Width::Other) => Ok(Value::plain(format!("(-{})", value.text))),
            (UnaryOp::Negate, _) => self.integer_operation(BinaryOp::Subtract, constant("0"), value, ty, ty),
            (UnaryOp::Complement, _) => self.integer_operation(BinaryOp::Subtract, constant("(-1)"), value, ty, ty),
        }
    }

    pub fn integer_operation(
        &self,
        operator: BinaryOp,
        left: Value,
        right: Value,
        operands: &Type,
        ty: &Type,
    ) -> Outcome<Value> {
        use BinaryOp::*;
        let (symbol, joined) = (symbol(operator), left.width.join(right.width));
        let is_shift = matches!(operator, ShiftLeft | ShiftRight | ShiftRightUnsigned);
        let width = match operator {
            Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual => {
                return Ok(self.comparison(symbol, left, right));
            }
            // Bit operations have their Java meaning, so their operands are narrowed to Java's types.
            _ if operands.is_primitive()
                && (is_shift || matches!(operator, BitAnd | BitOr | BitXor) || self.arith == Arith::Java) =>
            {
                let distance = Type::Primitive(Primitive::Long);
                let (left, right) =
                    (self.narrowed(left, ty), self.narrowed(right, if is_shift { &distance } else { ty }));
                return Ok(Value::of(format!("({} {symbol} {})", left.text, right.text), ty));
            }
            _ if joined == Width::Big || is_shift => Width::Big,
            Multiply => Width::holding(left.width.bits() + right.width.bits()),
            Remainder => Width::holding(joined.bits()),
            _ => Width::holding(joined.bits() + 1),
        };
        let (left, right) = (self.widened(left, width), self.widened(right, width));
        let text = match width {
            Width::Big => format!("{left}.{}({right})", big_method(operator)?),
            _ => format!("({left} {symbol} {right})"),
        };
        Ok(Value { text, width })
    }

    pub fn comparison(&self, symbol: &str, left: Value, right: Value) -> Value {
        Value::plain(match left.width.max(right.width) {
            Width::Big => {
                format!(
                    "({}.compareTo({}) {symbol} 0)",
                    self.widened(left, Width::Big),
                    self.widened(right, Width::Big)
                )
            }
            _ => format!("({} {symbol} {})", left.text, right.text),
        })
    }

    pub(super) fn conversion(
        &mut self,
        conversion: Conversion,
        operand: &Expr,
        ty: &Type,
        written: bool,
    ) -> Outcome<Value> {
        let (value, holder) = (self.value(operand)?, self.holder(ty)?);
        let (text, target) = (&value.text, Width::of(ty));
        let is_integer = value.width != Width::Other;
        Ok(match (conversion, &operand.ty, ty) {
            (Conversion::Numeric, ..) if is_integer => {
                let widens = target == Width::Big || !written && target >= Width::of(&operand.ty);
                if widens { value } else { self.narrowed(value, ty) }
            }
            (Conversion::Numeric, _, Type::Primitive(_)) => Value::of(format!("(({holder}) {text})"), ty),
            (Conversion::Box, Type::Primitive(primitive), _) => {
                let primitive = ty.class_id().and_then(jvouch_contracts::unboxed).unwrap_or(*primitive);
                let exact = self.narrowed(value, &Type::Primitive(primitive)).text;
                Value::plain(format!("{}.valueOf({exact})", box_name(primitive)))
            }
            (Conversion::Unbox, _, Type::Primitive(primitive)) => {
                Value::of(format!("(({holder}) ({}) ({OBJECT}) {text})", box_name(*primitive)), ty)
            }
            (Conversion::Element, Type::Spec(SpecType::Element), _) if target != Width::Other => {
                Value { text: format!("(({BIG_INTEGER}) {text})"), width: Width::Big }
            }
            (Conversion::Element, ..) if is_integer => Value::plain(self.widened(value, Width::Big)),
            (
                Conversion::Element,
                Type::Primitive(Primitive::Float | Primitive::Double) | Type::Spec(SpecType::Seq),
                _,
            ) => {
                return refuse("a sequence of such elements");
            }
            (Conversion::Cast | Conversion::Element, ..) => Value::of(format!("(({holder}) ({OBJECT}) {text})"), ty),
            _ => return refuse("this conversion"),
        })
    }
}
