//! Signatures, and which methods override which.

use super::{Substitution, Types};
use crate::model::{ClassId, Flags, Method, MethodId, Origin, Type};
use crate::{Db, MethodKey};

#[salsa::tracked(returns(deref))]
pub(super) fn overridden_methods(db: &dyn Db, key: MethodKey) -> Vec<MethodId> {
    let id = key.id(db);
    let types = Types::new(db);
    let Some(method) = types.class(id.class).methods.get(id.index as usize).filter(|it| can_override(it)) else {
        return Vec::new();
    };
    let mut found: Vec<&Method> = Vec::new();
    for other in types.supertypes(id.class).iter().flat_map(|it| &types.class(it.class).methods) {
        // A method with package access may be overridden only through one in between.
        let overrides = |candidate: &&Method| types.overrides_directly(candidate, other);
        if other.name == method.name && can_override(other) && [method].iter().chain(&found).any(overrides) {
            found.push(other);
        }
    }
    found.iter().map(|it| it.id).collect()
}

fn can_override(method: &Method) -> bool {
    !method.flags.intersects(Flags::STATIC | Flags::PRIVATE) && !method.is_constructor()
}

impl Types<'_> {
    /// Whether `method` overrides or hides `other`, judged in its own class and with no method in between.
    pub fn overrides_directly(&self, method: &Method, other: &Method) -> bool {
        let (owner, other_owner) = (method.id.class, other.id.class);
        let is_visible = || match other.flags {
            flags if flags.contains(Flags::PUBLIC) => true,
            flags if flags.contains(Flags::PROTECTED) => !self.is_interface(owner),
            flags => !flags.contains(Flags::PRIVATE) && self.in_same_package(owner, other_owner),
        };
        method.name == other.name
            && method.parameters.len() == other.parameters.len()
            && owner != other_owner
            && self.is_subclass(owner, other_owner)
            && is_visible()
            && !self.is_library_model_for(method, other)
            && self.is_subsignature_in(&Type::Class(self.this_type(owner)), method, other)
    }

    /// Whether `other` is a model method of the JDK's specs, whose name Java code is free to use.
    fn is_library_model_for(&self, method: &Method, other: &Method) -> bool {
        other.flags.contains(Flags::MODEL)
            && !method.flags.contains(Flags::MODEL)
            && self.class(other.id.class).origin == Origin::Jdk
    }

    /// Whether, as members of `site`, `method` has the parameters of `other` or their erasures.
    pub fn is_subsignature_in(&self, site: &Type, method: &Method, other: &Method) -> bool {
        let could_match = method.parameters.iter().zip(&other.parameters).all(|pair| match (&pair.0.ty, &pair.1.ty) {
            (Type::Class(one), Type::Class(other)) => one.class == other.class,
            (one, other) => one == other || (one.is_reference() && other.is_reference()),
        });
        could_match
            && self.is_subsignature((method, &self.method_view(site, method)), (other, &self.method_view(site, other)))
    }

    pub fn is_subsignature(&self, one: (&Method, &Substitution), other: (&Method, &Substitution)) -> bool {
        if one.0.parameters.len() != other.0.parameters.len() {
            return false;
        }
        let pairs = || one.0.parameters.iter().zip(&other.0.parameters);
        let all_same = |view: &dyn Fn(&Type) -> Type| {
            pairs().all(|(own, theirs)| self.is_same_type(&self.substitute(one.1, &own.ty), &view(&theirs.ty)))
        };
        self.adapt(other, one).is_some_and(|adapted| all_same(&|it| self.substitute(&adapted, it)))
            || (type_parameter_count(one) == 0 && all_same(&|it| self.erasure_as_member(other.1, it)))
    }

    /// Erases after substitution, in which the bounds of a method's own variables take part too.
    pub fn erasure_as_member(&self, view: &Substitution, ty: &Type) -> Type {
        match ty {
            Type::Array(element) => Type::array(self.erasure_as_member(view, element)),
            Type::Variable(variable) if matches!(variable.owner, crate::model::GenericOwner::Method(_)) => {
                self.nested(Type::Error, || self.erasure_as_member(view, &self.declared_bound(*variable).parts()[0]))
            }
            _ => self.erasure(&self.substitute(view, ty)),
        }
    }

    /// The view of `from` that has the type variables of `to`, if both have the same type parameters.
    pub fn adapt(&self, from: (&Method, &Substitution), to: (&Method, &Substitution)) -> Option<Substitution> {
        match (type_parameter_count(from), type_parameter_count(to)) {
            (0, 0) => return Some(from.1.clone()),
            (one, other) if one != other => return None,
            _ => {}
        }
        let adapted = from.1.with_method(from.0.id, self.method_variables(to.0.id));
        let same_bounds = from.0.type_parameters.iter().zip(&to.0.type_parameters).all(|(one, other)| {
            let bounds =
                |view: &Substitution, bounds: &[Type]| self.substitute(view, &Type::Intersection(bounds.into()));
            self.is_same_type(&bounds(&adapted, &one.bounds), &bounds(to.1, &other.bounds))
        });
        same_bounds.then_some(adapted)
    }

    /// Whether the result of `one` may stand for that of `other`, whose signature it has.
    pub fn is_result_substitutable(&self, one: (&Method, &Substitution), other: (&Method, &Substitution)) -> bool {
        let own = self.substitute(one.1, &one.0.result);
        let adapted = self.adapt(other, one);
        let theirs = match &adapted {
            Some(adapted) => self.substitute(adapted, &other.0.result),
            None => self.erasure_as_member(other.1, &other.0.result),
        };
        if !own.is_reference() || !theirs.is_reference() {
            return self.is_same_type(&own, &theirs);
        }
        let has_same_signature = || self.is_subsignature(other, one);
        self.is_subtype_unchecked(&own, &theirs)
            || (!has_same_signature() && self.is_subtype(&own, &self.erasure(&theirs)))
    }

    /// See [`super::implementation`].
    pub fn implementation(&self, class: ClassId, id: MethodId) -> Option<MethodId> {
        let method = self.method(id);
        if !can_override(method) {
            return Some(id);
        }
        let site = Type::Class(self.this_type(class));
        let runs_for = |it: &&Method| {
            let implements = || {
                self.is_interface(id.class)
                    && it.flags.contains(Flags::PUBLIC)
                    && !self.is_library_model_for(it, method)
                    && self.is_subsignature_in(&site, it, method)
            };
            it.name == method.name
                && it.parameters.len() == method.parameters.len()
                && can_override(it)
                && (it.id == id || super::overridden_methods(self.db, it.id).contains(&id) || implements())
        };
        let candidates: Vec<&Method> =
            self.ancestry(class).flat_map(|it| &self.class(it).methods).filter(runs_for).collect();
        let is_concrete = |it: &&&Method| !it.flags.contains(Flags::ABSTRACT) || it.flags.contains(Flags::DEFAULT);
        if let Some(of_class) = candidates.iter().find(|it| !self.is_interface(it.id.class)) {
            return Some(of_class).filter(is_concrete).map(|it| it.id);
        }
        let is_overridden = |it: &Method| {
            candidates
                .iter()
                .any(|other| other.id.class != it.id.class && self.is_subclass(other.id.class, it.id.class))
        };
        candidates.iter().filter(|it| !is_overridden(it)).find(is_concrete).map(|it| it.id)
    }
}

fn type_parameter_count((method, view): (&Method, &Substitution)) -> usize {
    if view.erases { 0 } else { method.type_parameters.len() }
}
