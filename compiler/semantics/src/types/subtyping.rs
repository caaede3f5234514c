//! Subtyping, containment and sameness. Where a side is an inference variable, each adds a bound instead.

use super::hierarchy::is_array_ancestor;
use super::{BoundKind, KNOWN, Substitution, Types};
use crate::model::{ClassType, Type, Wildcard};

impl Types<'_> {
    pub fn is_subtype(&self, subtype: &Type, supertype: &Type) -> bool {
        self.subtype(subtype, supertype, true)
    }

    /// Leaves the wildcards of `subtype` as they are, so that no capture can end up in a bound.
    pub fn is_subtype_without_capture(&self, subtype: &Type, supertype: &Type) -> bool {
        self.subtype(subtype, supertype, false)
    }

    fn subtype(&self, subtype: &Type, supertype: &Type, captures: bool) -> bool {
        if let Some(instance) = self.instance_of(subtype) {
            return self.subtype(&instance, supertype, captures);
        }
        if let Some(instance) = self.instance_of(supertype) {
            return self.subtype(subtype, &instance, captures);
        }
        match (subtype, supertype) {
            (Type::Class(class), Type::Class(ancestor)) => self.is_class_subtype(class, ancestor, captures),
            (Type::Primitive(narrow), Type::Primitive(wide)) => narrow.widens_to(*wide),
            (Type::Error, _) | (_, Type::Error) => true,
            _ if !subtype.is_reference() || !supertype.is_reference() => subtype == supertype,
            (Type::Null, _) => true,
            (_, Type::Null) => false,
            (_, Type::Inference(variable)) => self.add_bound(*variable, BoundKind::Lower, subtype),
            (_, Type::Intersection(parts)) => parts.iter().all(|part| self.subtype(subtype, part, captures)),
            (Type::Inference(variable), _) => self.add_bound(*variable, BoundKind::Upper, supertype),
            (Type::Variable(one), Type::Variable(other)) if one == other => true,
            (Type::Captured(one), Type::Captured(other)) if one.id == other.id => true,
            _ => self.nested(false, || self.structural_subtype(subtype, supertype, captures)),
        }
    }

    fn structural_subtype(&self, subtype: &Type, supertype: &Type, captures: bool) -> bool {
        if let Some(lower) = self.lower_bound(supertype)
            && !self.reaches_variable(subtype, supertype)
        {
            return self.subtype(subtype, &lower, captures);
        }
        match (subtype, supertype) {
            (Type::Variable(_) | Type::Captured(_) | Type::Wildcard(_), _) => {
                self.subtype(&self.upper_bound(subtype), supertype, false)
            }
            (Type::Intersection(parts), Type::Class(ancestor)) => {
                let mut related = parts.iter().filter(|it| self.inherits(it, ancestor.class) || it.is_error());
                related.any(|part| self.subtype(part, supertype, false))
            }
            (Type::Intersection(parts), _) => parts.iter().any(|part| self.subtype(part, supertype, false)),
            (Type::Array(one), Type::Array(other)) if one.is_primitive() || other.is_primitive() => one == other,
            (Type::Array(one), Type::Array(other)) => self.subtype(one, other, false),
            (Type::Array(_), Type::Class(ancestor)) => is_array_ancestor(ancestor.class),
            _ => false,
        }
    }

    /// Whether `variable` is `ty` or among the upper bounds of `ty`.
    fn reaches_variable(&self, ty: &Type, variable: &Type) -> bool {
        match (ty, variable) {
            (Type::Captured(one), Type::Captured(other)) if one.id == other.id => true,
            (Type::Captured(_), _) => self.nested(false, || self.reaches_variable(&self.upper_bound(ty), variable)),
            (Type::Intersection(parts), _) => parts.iter().any(|part| self.reaches_variable(part, variable)),
            _ => false,
        }
    }

    fn is_class_subtype(&self, class: &ClassType, ancestor: &ClassType, captures: bool) -> bool {
        let Some(wanted) = &ancestor.arguments else { return self.is_subclass(class.class, ancestor.class) };
        if class == ancestor {
            return true;
        }
        let captured = if captures { self.capture_class(class) } else { None };
        let Some(found) = self.class_as_super(captured.as_ref().unwrap_or(class), ancestor.class) else { return false };
        let contains = |index: usize| self.contains(&wanted[index], &found, index);
        found.arguments.is_some() && self.nested(false, || (0..wanted.len().min(found.arguments().len())).all(contains))
    }

    /// Whether the type argument `wanted` contains the one at `index` of `found`.
    fn contains(&self, wanted: &Type, found: &ClassType, index: usize) -> bool {
        let argument = &found.arguments()[index];
        let Some(wildcard) = wanted.as_wildcard() else { return self.is_same_type(argument, wanted) };
        match (wildcard, argument.as_wildcard()) {
            (Wildcard::Unbounded, _) => true,
            (Wildcard::Extends(bound), None) => self.subtype(argument, bound, false),
            (Wildcard::Extends(bound), Some(Wildcard::Extends(own))) => self.subtype(own, bound, false),
            (Wildcard::Extends(bound), Some(_)) => {
                let parameter = self.class_variables(found.class).nth(index);
                let declared = parameter.map_or(Type::Error, |it| self.declared_bound(it));
                self.subtype(&self.substitute(&Substitution::of_class(found.clone()), &declared), bound, false)
            }
            (Wildcard::Super(bound), None) => self.subtype(bound, argument, false),
            (Wildcard::Super(bound), Some(Wildcard::Super(own))) => self.subtype(bound, own, false),
            (Wildcard::Super(bound), Some(_)) => bound.is_error(),
        }
    }

    pub fn is_same_type(&self, one: &Type, other: &Type) -> bool {
        if let Some(instance) = self.instance_of(one) {
            return self.is_same_type(&instance, other);
        }
        if let Some(instance) = self.instance_of(other) {
            return self.is_same_type(one, &instance);
        }
        match (one, other) {
            (Type::Error, _) | (_, Type::Error) => true,
            (Type::Inference(variable), ty) | (ty, Type::Inference(variable)) => {
                ty.is_reference() && !ty.is_wildcard() && self.add_bound(*variable, BoundKind::Equal, ty)
            }
            (Type::Class(one), Type::Class(other)) => {
                one.class == other.class
                    && one.arguments.is_some() == other.arguments.is_some()
                    && (0..one.arguments().len().min(other.arguments().len()))
                        .all(|it| self.is_same_argument(one, other, it))
            }
            (Type::Array(one), Type::Array(other)) => self.is_same_type(one, other),
            (Type::Captured(one), Type::Captured(other)) => one.id == other.id,
            (Type::Wildcard(one), Type::Wildcard(other)) => match (&**one, &**other) {
                (Wildcard::Extends(one), Wildcard::Extends(other)) | (Wildcard::Super(one), Wildcard::Super(other)) => {
                    self.is_same_type(one, other)
                }
                (Wildcard::Unbounded, Wildcard::Extends(bound)) | (Wildcard::Extends(bound), Wildcard::Unbounded) => {
                    self.is_same_type(bound, &Type::class(KNOWN.object))
                }
                (one, other) => one == other,
            },
            (Type::Wildcard(wildcard), ty) | (ty, Type::Wildcard(wildcard)) => {
                ty.is_class(KNOWN.object)
                    && matches!(&**wildcard, Wildcard::Super(bound) if self.resolved(bound) == *ty)
            }
            (Type::Intersection(one), Type::Intersection(other)) => {
                let has = |part: &Type| {
                    other.iter().any(|it| it.class_id() == part.class_id() && self.is_same_type(part, it))
                };
                one.len() == other.len() && one.iter().all(has)
            }
            _ => one == other,
        }
    }

    /// A wildcard may repeat the bound of its parameter or leave it out.
    fn is_same_argument(&self, one: &ClassType, other: &ClassType, index: usize) -> bool {
        let (own, theirs) = (&one.arguments()[index], &other.arguments()[index]);
        match (own.as_wildcard(), theirs.as_wildcard()) {
            (Some(Wildcard::Extends(_)), Some(Wildcard::Unbounded)) => self.contains(own, other, index),
            (Some(Wildcard::Unbounded), Some(Wildcard::Extends(_))) => self.contains(theirs, one, index),
            _ => self.is_same_type(own, theirs),
        }
    }

    /// Subtyping, or else unchecked conversion from a raw type, which [`Types::watch_unchecked`] sees.
    pub fn is_subtype_unchecked(&self, subtype: &Type, supertype: &Type) -> bool {
        self.unchecked_subtype(subtype, supertype, true)
    }

    fn unchecked_subtype(&self, subtype: &Type, supertype: &Type, captures: bool) -> bool {
        if let Some(instance) = self.instance_of(supertype) {
            return self.unchecked_subtype(subtype, &instance, captures);
        }
        match (subtype, supertype) {
            (Type::Array(one), Type::Array(other)) if one.is_reference() && other.is_reference() => {
                self.unchecked_subtype(one, other, false)
            }
            _ if self.subtype(subtype, supertype, captures) => true,
            (Type::Variable(_) | Type::Captured(_), Type::Array(_)) => {
                self.unchecked_subtype(&self.without_variables(subtype), supertype, false)
            }
            (_, Type::Class(ancestor)) if ancestor.arguments.is_some() => {
                let is_raw = self.as_super(subtype, ancestor.class).is_some_and(|it| it.arguments.is_none());
                if is_raw && !self.is_reifiable(supertype) {
                    self.unchecked.set(true);
                }
                is_raw
            }
            _ => false,
        }
    }

    /// Runs `check`, and tells whether it needed an unchecked conversion.
    pub fn watch_unchecked<T>(&self, check: impl FnOnce() -> T) -> (T, bool) {
        let before = self.swap_unchecked(false);
        let result = check();
        (result, self.swap_unchecked(before))
    }

    /// The two halves of [`Types::watch_unchecked`], for callers that cannot use a closure.
    pub fn swap_unchecked(&self, seen: bool) -> bool {
        self.unchecked.replace(seen)
    }
}
