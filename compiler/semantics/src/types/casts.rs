//! Which casts are allowed, and which of them the run time can check.

use super::{KNOWN, Substitution, Types};
use crate::model::{ClassId, ClassType, Flags, SpecType, Type, TypeVariable, Wildcard};

impl Types<'_> {
    pub fn is_castable(&self, from: &Type, to: &Type) -> bool {
        match (from, to) {
            (Type::Error, _) | (_, Type::Error) => true,
            (Type::Void, _) | (_, Type::Void) => false,
            (Type::Spec(SpecType::Element), _) | (_, Type::Spec(SpecType::Element)) => true,
            _ if from.is_numeric() && to.is_numeric() => true,
            (_, Type::Primitive(_)) if from.is_reference() => {
                self.is_convertible(from, to) || self.is_subtype(&self.boxed(to), &self.without_variables(from))
            }
            _ if !from.is_reference() || !to.is_reference() => self.is_convertible(from, to),
            _ => self.nested(true, || self.is_reference_castable(from, to)),
        }
    }

    fn is_reference_castable(&self, from: &Type, to: &Type) -> bool {
        match (from, to) {
            (Type::Null, _) | (_, Type::Null) => true,
            (Type::Variable(_) | Type::Captured(_) | Type::Wildcard(_), _) => {
                self.is_castable(&self.upper_bound(from), to)
            }
            (_, Type::Variable(_) | Type::Captured(_) | Type::Wildcard(_)) => {
                self.is_castable(from, &self.upper_bound(to))
            }
            (Type::Intersection(parts), _) => parts.iter().all(|part| self.is_castable(part, to)),
            (_, Type::Intersection(parts)) => parts.iter().all(|part| self.is_castable(from, part)),
            (Type::Array(one), Type::Array(other)) if one.is_primitive() || other.is_primitive() => one == other,
            (Type::Array(one), Type::Array(other)) => self.is_castable(one, other),
            (Type::Array(_), _) => self.is_subtype(from, to),
            (_, Type::Array(_)) => self.is_subtype(to, from),
            (Type::Class(one), Type::Class(other)) => {
                !self.are_disjoint(one.class, other.class) && !self.have_distinct_supertypes(one, other)
            }
            _ => true,
        }
    }

    /// Whether no object can be an instance of both.
    pub fn are_disjoint(&self, one: ClassId, other: ClassId) -> bool {
        if self.is_subclass(one, other) || self.is_subclass(other, one) {
            return false;
        }
        let has = |class: ClassId, flag: Flags| self.class(class).flags.contains(flag);
        if (!self.is_interface(one) && !self.is_interface(other)) || has(one, Flags::FINAL) || has(other, Flags::FINAL)
        {
            return !self.has_broken_ancestor(one) && !self.has_broken_ancestor(other);
        }
        let is_closed_to = |sealed: ClassId, outsider: ClassId| {
            has(sealed, Flags::SEALED) && self.class(sealed).permitted.iter().all(|it| self.are_disjoint(*it, outsider))
        };
        self.nested(false, || is_closed_to(one, other) || is_closed_to(other, one))
    }

    /// Whether the types give one generic class provably distinct arguments.
    fn have_distinct_supertypes(&self, one: &ClassType, other: &ClassType) -> bool {
        let generic = |class: &ClassId| self.is_generic(*class);
        let common: Vec<ClassId> = if self.is_subclass(one.class, other.class) {
            vec![other.class]
        } else if self.is_subclass(other.class, one.class) {
            vec![one.class]
        } else {
            self.ancestry(one.class).filter(|it| self.is_subclass(other.class, *it)).collect()
        };
        common.into_iter().filter(generic).any(|class| {
            let Some((one, other)) = self.class_as_super(one, class).zip(self.class_as_super(other, class)) else {
                return false;
            };
            one.arguments().iter().zip(other.arguments()).any(|(one, other)| self.are_distinct(one, other))
        })
    }

    /// Whether no type can be both of these type arguments.
    fn are_distinct(&self, one: &Type, other: &Type) -> bool {
        let is_open = |it: &Type| it.is_wildcard() || it.is_variable();
        match (one, other) {
            (Type::Error, _) | (_, Type::Error) => false,
            _ if is_open(one) && is_open(other) => {
                let excludes =
                    |upper: &Type, lower: &Type| self.lower_bound(lower).is_some_and(|it| !self.may_extend(&it, upper));
                !self.is_castable(&self.loosened(one), &self.loosened(other))
                    || excludes(one, other)
                    || excludes(other, one)
            }
            (open, closed) | (closed, open) if is_open(open) => {
                !self.may_extend(closed, open) || self.lower_bound(open).is_some_and(|it| !self.may_extend(&it, closed))
            }
            (Type::Class(one), Type::Class(other)) => {
                one.class != other.class
                    || one.arguments.is_some() != other.arguments.is_some()
                    || one.arguments().iter().zip(other.arguments()).any(|(one, other)| self.differ_inside(one, other))
            }
            (Type::Array(one), Type::Array(other)) => self.are_distinct(one, other),
            _ => !self.is_same_type(one, other),
        }
    }

    /// Within a type argument, wildcards stand for themselves.
    fn differ_inside(&self, one: &Type, other: &Type) -> bool {
        if one.any(&mut Type::is_variable)
            || other.any(&mut Type::is_variable)
            || one.is_wildcard()
            || other.is_wildcard()
        {
            return self.nested(false, || self.are_distinct(one, other));
        }
        !self.is_same_type(one, other)
    }

    /// Whether some choice of the variables in them could make `ty` a subtype of the upper bound of `bounded`.
    fn may_extend(&self, ty: &Type, bounded: &Type) -> bool {
        let bound = self.loosened(bounded);
        if ty.any(&mut |it| it.is_variable() || it.is_wildcard()) {
            let is_related = ty.is_variable() || self.is_subtype(&self.erasure(ty), &self.erasure(&bound));
            return is_related && self.is_castable(&self.loosened(ty), &bound);
        }
        self.is_subtype_unchecked(ty, &bound)
    }

    /// The upper bound, with a wildcard for each type argument that mentions a variable.
    fn loosened(&self, ty: &Type) -> Type {
        match self.without_variables(ty) {
            Type::Class(class) => {
                let loosen = |it: &Type| if it.any(&mut Type::is_variable) { Type::unbounded() } else { it.clone() };
                Type::Class(ClassType::new(class.class, class.arguments().iter().map(loosen)))
            }
            Type::Array(element) => Type::array(self.loosened(&element)),
            Type::Intersection(parts) => Type::Intersection(parts.iter().map(|it| self.loosened(it)).collect()),
            other => other,
        }
    }

    /// Whether a test of the erasure proves that a value of `from` is of type `to`, given that the cast is allowed.
    pub fn is_checked_cast(&self, from: &Type, to: &Type) -> bool {
        if self.is_reifiable(to) || from.has_error() || to.has_error() || self.is_subtype(from, to) {
            return true;
        }
        match (self.without_variables(from), to) {
            (Type::Array(one), Type::Array(other)) => self.is_checked_cast(&one, other),
            (from, Type::Class(class)) => {
                // As in javac, the arguments of enclosing classes are taken on trust where they are their own variables.
                let own = self.class(class.class).type_parameters.len();
                let (narrowed, generic) = (self.narrowed(&from, class.class), self.this_type(class.class));
                let trusting = narrowed.arguments().iter().take(own).chain(generic.arguments().iter().skip(own));
                let trusting = ClassType::new(class.class, trusting.cloned());
                [narrowed, trusting].into_iter().any(|it| self.is_subtype(&Type::Class(it), to))
            }
            _ => false,
        }
    }

    /// The type that a value of type `from` has if it is an instance of `class`.
    pub fn narrowed(&self, from: &Type, class: ClassId) -> ClassType {
        ClassType::new(class, self.class_variables(class).map(|it| self.implied_argument(from, class, it)))
    }

    /// What a value of type `from` that is an instance of `class` is known to have for one of its parameters.
    fn implied_argument(&self, from: &Type, class: ClassId, variable: TypeVariable) -> Type {
        let views = self.supertypes(class).iter().cloned().chain([self.this_type(class)]);
        let mut pairs = views.filter_map(|declared| Some((self.as_super(from, declared.class)?, declared)));
        let found =
            pairs.find_map(|(actual, declared)| matching_argument(declared.arguments(), actual.arguments(), variable));
        found.unwrap_or_else(Type::unbounded)
    }

    /// The first argument of the type that its parameter's bounds exclude, with its index.
    pub fn argument_out_of_bounds(&self, class: &ClassType) -> Option<usize> {
        let substitution = Substitution::of_class(class.clone());
        class.arguments().iter().zip(self.class_variables(class.class)).position(|(argument, parameter)| {
            !self.declared_bounds(parameter).iter().filter(|it| !it.is_class(KNOWN.object)).all(|bound| {
                let bound = self.substitute(&substitution, bound);
                match argument.as_wildcard() {
                    Some(Wildcard::Unbounded) => true,
                    Some(Wildcard::Extends(upper)) => self.is_castable(&self.loosened(&bound), upper),
                    Some(Wildcard::Super(lower)) => self.may_extend(lower, &bound),
                    None if bound.is_wildcard() => self.may_extend(argument, &bound),
                    None => self.is_subtype(argument, &bound),
                }
            })
        })
    }
}

/// What stands in `actual` where the variable stands in `declared`.
pub(super) fn matching_argument(declared: &[Type], actual: &[Type], variable: TypeVariable) -> Option<Type> {
    declared.iter().zip(actual).find_map(|pair| match pair {
        (Type::Variable(it), actual) if *it == variable => Some(actual.clone()),
        (Type::Class(declared), Type::Class(actual)) if declared.class == actual.class => {
            matching_argument(declared.arguments(), actual.arguments(), variable)
        }
        (Type::Wildcard(declared), Type::Wildcard(actual)) => {
            matching_argument(declared.bound()?.parts(), actual.bound()?.parts(), variable)
        }
        (Type::Array(declared), Type::Array(actual)) => matching_argument(declared.parts(), actual.parts(), variable),
        _ => None,
    })
}
