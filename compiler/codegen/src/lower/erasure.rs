//! Erased types, and the casts and boxes that lead from one to another.

use jvouch_semantics::types::box_class;

use super::*;
use crate::jvm::Base;

impl Lowerer<'_> {
    pub(super) fn name(&self, class: ClassId) -> Name {
        self.unit.names.get(&class).copied().unwrap_or(class.0)
    }

    pub(super) fn id(&self, name: Name) -> ClassId {
        self.unit.ids.get(&name).copied().unwrap_or(ClassId(name))
    }

    pub(super) fn class_type(&self, class: ClassId) -> Ty {
        Ty::class(self.name(class))
    }

    /// The class of a type that is no array.
    pub(super) fn class_of(&self, ty: Ty) -> Option<ClassId> {
        if let (Base::Class(name), 0) = (ty.base, ty.dimensions) { Some(self.id(name)) } else { None }
    }

    pub(super) fn erase(&self, ty: &Type) -> Ty {
        match ty {
            Type::Primitive(primitive) => Ty::of(*primitive),
            Type::Void => Ty::VOID,
            Type::Null => Ty::NULL,
            Type::Class(class) => self.class_type(class.class),
            Type::Array(element) => match self.erase(element) {
                Ty { dimensions: u8::MAX, .. } => {
                    self.error(self.member.line, "an array type may have 255 dimensions");
                    Ty::object()
                }
                element => element.array(),
            },
            Type::Error | Type::Spec(_) => self.refuse("code that names a type which cannot be found").ty,
            _ => self.erase(&self.types.erasure(ty)),
        }
    }

    pub(super) fn is_subtype(&self, from: Ty, to: Ty) -> bool {
        match (from.base, to.base) {
            _ if from == to => true,
            (Base::Null, _) => to.is_reference(),
            (_, Base::Class(ancestor)) if from.dimensions > to.dimensions => {
                [KNOWN.object, KNOWN.cloneable, KNOWN.serializable].contains(&ClassId(ancestor))
            }
            (Base::Class(class), Base::Class(ancestor)) => {
                from.dimensions == to.dimensions && self.types.is_subclass(self.id(class), self.id(ancestor))
            }
            _ => false,
        }
    }

    pub(super) fn common_type(&self, one: Ty, other: Ty) -> Ty {
        let unerased = |ty: Ty| {
            let element = match ty.base {
                Base::Class(name) => Type::class(self.id(name)),
                Base::Primitive(primitive) => Type::Primitive(primitive),
                Base::Void | Base::Null => Type::Null,
            };
            (0..ty.dimensions).fold(element, |element, _| Type::array(element))
        };
        match () {
            _ if self.is_subtype(one, other) => other,
            _ if self.is_subtype(other, one) => one,
            _ => self.erase(&self.types.least_upper_bound(&[unerased(one), unerased(other)])),
        }
    }

    pub(super) fn is_accessible(&self, ty: Ty) -> bool {
        !matches!(ty.base, Base::Class(name) if !self.types.is_class_accessible(self.here().id, self.id(name)))
    }

    /// Adds the cast that erasure needs where a value is used as a `target`.
    pub(super) fn coerce(&self, value: Expr, target: Ty) -> Expr {
        if !value.ty.is_reference() || !target.is_reference() || self.is_subtype(value.ty, target) {
            return value;
        }
        if !self.is_accessible(target) {
            self.refuse("a cast to a class that is not accessible");
        }
        value.cast(target)
    }

    /// A cast that gives the value this very type, and checks it unless it only names a superclass.
    pub(super) fn cast(&self, value: Expr, target: Ty) -> Expr {
        let widens = (value.ty != Ty::NULL || target == Ty::object())
            && target.dimensions == 0
            && self.is_subtype(value.ty, target);
        if target.is_reference() && value.ty != target && !widens { value.cast(target) } else { value.convert(target) }
    }
}

pub(super) fn box_type(primitive: Primitive) -> Ty {
    Ty::class(box_class(primitive).0)
}

pub(super) fn boxed(value: Expr, line: Line) -> Expr {
    let Some(class) = value.ty.primitive().map(box_type) else { return value };
    let method = Member::new(&class.class_name(), "valueOf", &method_descriptor([value.ty], class));
    Expr::call(Dispatch::Static, method, vec![value], class, line)
}

/// The value has the type of the box.
pub(super) fn unboxed(value: Expr, primitive: Primitive, line: Line) -> Expr {
    let (name, result) = (format!("{}Value", primitive.keyword()), Ty::of(primitive));
    let method = Member::new(&box_class(primitive).0, &name, &method_descriptor([], result));
    value.invoke(method, Vec::new(), result, line)
}
