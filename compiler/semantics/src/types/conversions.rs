//! Boxing, numeric promotion, and the conversions of assignment and invocation.

use super::{KNOWN, Types};
use crate::model::{ClassId, Primitive, SpecType, Type};

pub fn box_class(primitive: Primitive) -> ClassId {
    KNOWN.boxes[primitive as usize]
}

/// Unary numeric promotion of a numeric type.
pub fn promote(ty: &Type) -> Type {
    promote_both(ty, &Type::INT)
}

/// Binary numeric promotion of numeric types.
pub fn promote_both(one: &Type, other: &Type) -> Type {
    match (one, other) {
        (Type::Primitive(one), Type::Primitive(other)) => Type::Primitive(*one.max(other).max(&Primitive::Int)),
        _ if one.is_integral() && other.is_integral() => Type::Spec(SpecType::BigInt),
        _ => Type::Spec(SpecType::Real),
    }
}

impl Types<'_> {
    /// The box of a primitive type, or the type itself.
    pub fn boxed(&self, ty: &Type) -> Type {
        ty.as_primitive().map_or_else(|| ty.clone(), |it| Type::class(box_class(it)))
    }

    /// The primitive type that a reference type unboxes to.
    pub fn unboxed(&self, ty: &Type) -> Option<Primitive> {
        match ty {
            Type::Class(class) => KNOWN.boxes.iter().position(|it| *it == class.class).map(|it| Primitive::ALL[it]),
            Type::Variable(_) | Type::Captured(_) => self.unboxed(&self.without_variables(ty)),
            Type::Intersection(parts) => parts.iter().find_map(|part| self.unboxed(part)),
            Type::Inference(_) => self.unboxed(&self.instance_of(ty)?),
            _ => None,
        }
    }

    pub fn unboxed_or_same(&self, ty: &Type) -> Type {
        self.unboxed(ty).map_or_else(|| ty.clone(), Type::Primitive)
    }

    /// Compatibility in a strict invocation context, which allows no boxing.
    pub fn is_strictly_convertible(&self, from: &Type, to: &Type) -> bool {
        match (from, to) {
            (Type::Void, _) | (_, Type::Void) => from.is_error() || to.is_error(),
            (_, Type::Spec(SpecType::BigInt)) if from.is_integral() => true,
            (_, Type::Spec(SpecType::Real)) if from.is_numeric() => true,
            _ => self.is_subtype_unchecked(from, to),
        }
    }

    /// Compatibility in a loose invocation context.
    pub fn is_convertible(&self, from: &Type, to: &Type) -> bool {
        match (from, to) {
            (Type::Error | Type::Void, _) | (_, Type::Error | Type::Void) => self.is_strictly_convertible(from, to),
            (Type::Spec(SpecType::Element), _) | (_, Type::Spec(SpecType::Element)) => true,
            (Type::Primitive(_), _) if to.is_reference() => self.is_subtype(&self.boxed(from), to),
            (Type::Inference(_), Type::Primitive(_)) if self.as_open_variable(from).is_some() => {
                self.is_subtype(from, &self.boxed(to))
            }
            _ if from.is_reference() && !to.is_reference() => {
                self.unboxed(from).is_some_and(|it| self.is_strictly_convertible(&Type::Primitive(it), to))
            }
            _ => self.is_strictly_convertible(from, to),
        }
    }
}
