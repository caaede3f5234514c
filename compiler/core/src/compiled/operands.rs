//! Operands, and the Java types that the JVM leaves out: to it a `boolean`, `byte`, `char` or `short` is an `int`.

use std::ops::RangeInclusive;

use jvouch_classfile::{self as classfile, BaseType};
use jvouch_semantics::model::Primitive;
use jvouch_semantics::tree::{Conversion, UnaryOp};

use super::*;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Operand {
    pub expr: Expr,
    pub known: Known,
}

/// What is known of an operand beyond its type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Known {
    Nothing,
    /// An `int` that lies within these bounds.
    Within(RangeInclusive<i64>),
    /// The result of `lcmp` or its like, which a jump turns back into one comparison.
    Order {
        left: Box<Expr>,
        right: Box<Expr>,
        unordered: i8,
    },
    /// A reference from joined paths, which has one of these types.
    OneOf(Vec<Type>),
    /// Made by this code, so that it is not null and its class is exactly its type.
    New,
}

impl Known {
    /// What still holds once the operand has been moved to a variable.
    pub fn lasting(self) -> Known {
        if let Known::Order { .. } = self { Known::Within(-1..=1) } else { self }
    }
}

impl From<Expr> for Operand {
    fn from(expr: Expr) -> Operand {
        let known = match expr.kind {
            ExprKind::Constant(Constant::Integer(value)) if expr.ty == Type::INT => Known::Within(value..=value),
            _ => Known::Nothing,
        };
        Operand { expr, known }
    }
}

/// The values of a type that is an `int` to the JVM.
fn range_of(ty: &Type) -> Option<RangeInclusive<i64>> {
    Some(match ty.as_primitive()? {
        Primitive::Boolean => 0..=1,
        Primitive::Byte => i8::MIN.into()..=i8::MAX.into(),
        Primitive::Short => i16::MIN.into()..=i16::MAX.into(),
        Primitive::Char => 0..=u16::MAX.into(),
        Primitive::Int => i32::MIN.into()..=i32::MAX.into(),
        Primitive::Long | Primitive::Float | Primitive::Double => return None,
    })
}

/// What a value of the type is on the JVM's stack.
pub(super) fn kind_of(ty: &Type) -> Kind {
    ty.as_primitive().map(|it| match it {
        Primitive::Long => BaseType::Long,
        Primitive::Float => BaseType::Float,
        Primitive::Double => BaseType::Double,
        _ => BaseType::Int,
    })
}

impl Operand {
    pub fn new_object(expr: Expr) -> Operand {
        Operand { expr, known: Known::New }
    }

    fn range(&self) -> Option<RangeInclusive<i64>> {
        if let Known::Within(range) = &self.known { Some(range.clone()) } else { range_of(&self.expr.ty) }
    }

    fn types(&self) -> &[Type] {
        if let Known::OneOf(types) = &self.known { types } else { std::slice::from_ref(&self.expr.ty) }
    }

    pub fn may_be_null(&self) -> bool {
        use ExprKind::*;
        self.known != Known::New && !matches!(self.expr.kind, This(_) | Constant(_) | ClassLiteral(_))
    }

    /// Whether each value that it may have is one of the type.
    pub fn fits(&self, db: &dyn Db, ty: &Type) -> bool {
        match (self.range(), range_of(ty)) {
            (Some(own), Some(wanted)) => wanted.contains(own.start()) && wanted.contains(own.end()),
            _ if self.expr.ty.is_reference() && ty.is_reference() => {
                self.types().iter().all(|it| is_upcast(db, it, ty))
            }
            _ => self.expr.ty == *ty,
        }
    }

    /// The same value as one of the type. None if it may be none: only damaged code passes 2 as a `boolean`.
    pub fn to(self, db: &dyn Db, ty: &Type) -> Option<Expr> {
        if self.expr.ty == *ty {
            return Some(self.expr);
        }
        let value = self.fits(db, ty).then_some(self.expr)?;
        Some(match &value.kind {
            _ if ty.is_reference() && is_upcast(db, &value.ty, ty) => value,
            _ if ty.is_reference() => cast(value, ty),
            ExprKind::Constant(Constant::Integer(bit)) if *ty == Type::BOOLEAN => {
                expr(ExprKind::Constant(Constant::Boolean(*bit != 0)), Type::BOOLEAN)
            }
            ExprKind::Constant(Constant::Integer(_)) => Expr { ty: ty.clone(), ..value },
            _ if *ty == Type::BOOLEAN => test(BinaryOp::NotEqual, numeric(value, &Type::INT), int(0)),
            _ if value.ty == Type::BOOLEAN => numeric(choice(value, int(1), int(0)), ty),
            _ => numeric(value, ty),
        })
    }
}

/// The type of a variable that takes any of the operands, and what is known of it. None if their kinds differ.
pub(super) fn join(db: &dyn Db, operands: &[&Operand]) -> Option<(Type, Known)> {
    let first = operands.first()?;
    if operands.iter().any(|it| kind_of(&it.expr.ty) != kind_of(&first.expr.ty)) {
        return None;
    }
    let takes_all = |ty: &Type| operands.iter().all(|it| it.fits(db, ty));
    if first.expr.ty.is_reference() {
        let types: Vec<_> = itertools::Itertools::unique(operands.iter().flat_map(|it| it.types())).cloned().collect();
        let widest = types.iter().find(|it| **it != Type::Null && takes_all(it)).cloned();
        return Some((widest.unwrap_or_else(Type::object), Known::OneOf(types)));
    }
    let ranges = operands.iter().filter_map(|it| it.range());
    Some(match ranges.reduce(|one, other| *one.start().min(other.start())..=*one.end().max(other.end())) {
        None => (first.expr.ty.clone(), Known::Nothing),
        Some(_) if takes_all(&Type::BOOLEAN) => (Type::BOOLEAN, Known::Nothing),
        Some(range) => (Type::INT, Known::Within(range)),
    })
}

pub(super) fn expr(kind: ExprKind, ty: Type) -> Expr {
    Expr::new(kind, ty, Span::NOWHERE)
}

pub(super) fn local(variable: &Variable) -> Expr {
    expr(ExprKind::Local(variable.id), variable.ty.clone())
}

pub(super) fn null() -> Expr {
    expr(ExprKind::Null, Type::Null)
}

pub(super) fn int(value: i32) -> Expr {
    constant(&classfile::Constant::Int(value))
}

pub(super) fn string_type() -> Type {
    Type::class(ClassId::named(STRING))
}

pub(super) fn constant(value: &classfile::Constant) -> Expr {
    let (value, ty) = match value {
        classfile::Constant::Int(it) => (Constant::Integer((*it).into()), Type::INT),
        classfile::Constant::Long(it) => (Constant::Integer(*it), Type::LONG),
        classfile::Constant::FloatBits(it) => (Constant::Float(*it), Type::Primitive(Primitive::Float)),
        classfile::Constant::DoubleBits(it) => (Constant::Double(*it), Type::Primitive(Primitive::Double)),
        classfile::Constant::String(it) => (Constant::String(it.as_slice().into()), string_type()),
    };
    expr(ExprKind::Constant(value), ty)
}

pub(super) fn integer_value(operand: &Expr) -> Option<i64> {
    if let ExprKind::Constant(Constant::Integer(value)) = operand.kind { Some(value) } else { None }
}

pub(super) fn binary(op: BinaryOp, left: Expr, right: Expr, ty: Type) -> Expr {
    expr(ExprKind::Binary(op, Box::new(left), Box::new(right)), ty)
}

pub(super) fn test(op: BinaryOp, left: Expr, right: Expr) -> Expr {
    binary(op, left, right, Type::BOOLEAN)
}

pub(super) fn not(operand: Expr) -> Expr {
    expr(ExprKind::Unary(UnaryOp::Not, Box::new(operand)), Type::BOOLEAN)
}

pub(super) fn choice(condition: Expr, then: Expr, otherwise: Expr) -> Expr {
    let ty = then.ty.clone();
    let [condition, then, otherwise] = [condition, then, otherwise].map(Box::new);
    expr(ExprKind::Conditional { condition, then, otherwise }, ty)
}

pub(super) fn converted(conversion: Conversion, operand: Expr, ty: &Type, written: bool) -> Expr {
    expr(ExprKind::Convert { conversion, operand: Box::new(operand), written }, ty.clone())
}

fn numeric(operand: Expr, ty: &Type) -> Expr {
    if operand.ty == *ty { operand } else { converted(Conversion::Numeric, operand, ty, false) }
}

/// A reference that is known to be null or of the type.
pub(super) fn cast(operand: Expr, ty: &Type) -> Expr {
    converted(Conversion::Cast, operand, ty, false)
}
