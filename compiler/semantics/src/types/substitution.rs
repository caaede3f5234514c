//! Type parameters, their substitution, and erasure.

use std::sync::Arc;

use super::{KNOWN, Types};
use crate::model::{Class, ClassId, ClassType, GenericOwner, MethodId, Type, TypeParameter, TypeVariable, Wildcard};

/// How the declared types of a member look from one use of it.
#[derive(Clone, Debug, Default)]
pub struct Substitution {
    /// The member's class, with its arguments.
    pub class: Option<ClassType>,
    pub method: Option<(MethodId, Arc<[Type]>)>,
    /// The member is that of a raw type.
    pub erases: bool,
}

impl Substitution {
    pub fn of_class(class: ClassType) -> Substitution {
        Substitution { class: class.arguments.is_some().then_some(class), ..Substitution::default() }
    }

    pub fn with_method(&self, method: MethodId, arguments: Arc<[Type]>) -> Substitution {
        Substitution { class: self.class.clone(), method: Some((method, arguments)), erases: self.erases }
    }
}

impl<'db> Types<'db> {
    /// The class and those whose type parameters it shares, outward.
    fn generic_owners(&self, class: ClassId) -> impl Iterator<Item = &'db Class> {
        let outer = |it: &&'db Class| it.outer.filter(|_| it.has_outer_instance).map(|outer| self.class(outer));
        std::iter::successors(Some(self.class(class)), outer).take(super::MAX_DEPTH as usize)
    }

    /// The variables that [`ClassType::arguments`] stand for.
    pub fn class_variables(&self, class: ClassId) -> impl Iterator<Item = TypeVariable> {
        self.generic_owners(class).flat_map(|it| variables(GenericOwner::Class(it.id), it.type_parameters.len()))
    }

    pub fn method_variables(&self, method: MethodId) -> Arc<[Type]> {
        variables(GenericOwner::Method(method), self.method(method).type_parameters.len()).map(Type::Variable).collect()
    }

    pub fn is_generic(&self, class: ClassId) -> bool {
        self.generic_owners(class).any(|it| !it.type_parameters.is_empty())
    }

    pub fn is_raw(&self, class: &ClassType) -> bool {
        class.arguments.is_none() && self.is_generic(class.class)
    }

    /// The type of `this` in the class.
    pub fn this_type(&self, class: ClassId) -> ClassType {
        if !self.is_generic(class) {
            return ClassType::raw(class);
        }
        ClassType::new(class, self.class_variables(class).map(Type::Variable))
    }

    pub fn type_parameter(&self, variable: TypeVariable) -> Option<&'db TypeParameter> {
        let parameters = match variable.owner {
            GenericOwner::Class(class) => &self.class(class).type_parameters,
            GenericOwner::Method(method) => {
                &self.class(method.class).methods.get(method.index as usize)?.type_parameters
            }
        };
        parameters.get(variable.index as usize)
    }

    pub fn declared_bounds(&self, variable: TypeVariable) -> &'db [Type] {
        self.type_parameter(variable).map_or(&[], |it| &it.bounds)
    }

    pub fn declared_bound(&self, variable: TypeVariable) -> Type {
        match self.declared_bounds(variable) {
            [] => Type::class(KNOWN.object),
            [only] => only.clone(),
            several => Type::Intersection(several.into()),
        }
    }

    pub fn substitute(&self, substitution: &Substitution, ty: &Type) -> Type {
        if substitution.erases {
            return self.erasure(ty);
        }
        if substitution.class.is_none() && substitution.method.is_none() {
            return ty.clone();
        }
        ty.map(&mut |part| {
            let Type::Variable(variable) = part else { return None };
            match (variable.owner, &substitution.method) {
                (GenericOwner::Class(_), _) => self.argument_for(substitution.class.as_ref()?, *variable),
                (GenericOwner::Method(owner), Some((method, arguments))) if owner == *method => {
                    arguments.get(variable.index as usize).cloned()
                }
                _ => None,
            }
        })
    }

    /// `declared`, which is in terms of the variables of `site`'s class, with the arguments of `site`.
    pub(super) fn substitute_class(&self, site: &ClassType, declared: &ClassType) -> ClassType {
        let mut replace = |part: &Type| if let Type::Variable(it) = part { self.argument_for(site, *it) } else { None };
        declared.replaced(&mut replace).unwrap_or_else(|| declared.clone())
    }

    fn argument_for(&self, site: &ClassType, variable: TypeVariable) -> Option<Type> {
        let GenericOwner::Class(owner) = variable.owner else { return None };
        let index = match owner == site.class {
            true => variable.index as usize,
            false => self.class_variables(site.class).position(|it| it == variable)?,
        };
        site.arguments().get(index).cloned()
    }

    pub fn erasure(&self, ty: &Type) -> Type {
        match ty {
            Type::Class(class) => Type::class(class.class),
            Type::Array(element) if element.is_primitive() => ty.clone(),
            Type::Array(element) => Type::array(self.erasure(element)),
            Type::Intersection(parts) => parts.first().map_or(Type::Error, |first| self.erasure(first)),
            Type::Variable(_) | Type::Captured(_) | Type::Wildcard(_) => {
                self.nested(Type::Error, || self.erasure(&self.upper_bound(ty)))
            }
            Type::Inference(_) => self.instance_of(ty).map_or(Type::class(KNOWN.object), |it| self.erasure(&it)),
            _ => ty.clone(),
        }
    }

    /// The upper bound of a variable or wildcard. Any other type is its own.
    pub fn upper_bound(&self, ty: &Type) -> Type {
        match ty {
            Type::Variable(variable) => self.declared_bound(*variable),
            Type::Captured(capture) => self.capture_upper_bound(capture),
            Type::Wildcard(wildcard) => match &**wildcard {
                Wildcard::Extends(bound) => bound.clone(),
                _ => Type::class(KNOWN.object),
            },
            _ => ty.clone(),
        }
    }

    /// The nearest upper bound that is not a variable.
    pub fn without_variables(&self, ty: &Type) -> Type {
        match ty {
            Type::Variable(_) | Type::Captured(_) | Type::Wildcard(_) => {
                self.nested(Type::Error, || self.without_variables(&self.upper_bound(ty)))
            }
            _ => ty.clone(),
        }
    }

    pub fn is_reifiable(&self, ty: &Type) -> bool {
        match ty {
            Type::Class(class) => class.arguments().iter().all(|it| it.as_wildcard() == Some(&Wildcard::Unbounded)),
            Type::Array(element) => self.is_reifiable(element),
            Type::Variable(_) | Type::Captured(_) | Type::Intersection(_) => false,
            _ => true,
        }
    }
}

fn variables(owner: GenericOwner, count: usize) -> impl Iterator<Item = TypeVariable> {
    (0..count as u32).map(move |index| TypeVariable { owner, index })
}
