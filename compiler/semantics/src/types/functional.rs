//! Functional interfaces and their function types.

use std::borrow::Cow;

use itertools::Itertools;

use super::casts::matching_argument;
use super::{KNOWN, Substitution, Types};
use crate::model::{ClassId, ClassKind, ClassType, Flags, Method, MethodId, Type, Wildcard};
use crate::{ClassKey, Db};

/// What a lambda must be to implement a functional interface.
#[derive(Clone, Debug)]
pub struct FunctionType<'db> {
    /// The abstract methods, with first the one whose signature stands for all.
    pub methods: Cow<'db, [MethodId]>,
    pub is_generic: bool,
    pub parameters: Vec<Type>,
    pub result: Type,
    pub throws: Vec<Type>,
}

/// See [`FunctionType::methods`]. Empty unless the class is a functional interface.
#[salsa::tracked(returns(deref))]
fn functional_methods(db: &dyn Db, key: ClassKey) -> Vec<MethodId> {
    let class = key.id(db);
    let types = Types::new(db);
    let declared = types.class(class);
    if declared.kind != ClassKind::Interface || declared.flags.contains(Flags::SEALED) {
        return Vec::new();
    }
    let site = Type::Class(types.this_type(class));
    let mut methods = types.abstract_interface_methods(class);
    let stands_for_all = |method: &&Method| {
        let own = (*method, &types.method_view(&site, method));
        methods.iter().all(|other| {
            let theirs = (*other, &types.method_view(&site, other));
            method.name == other.name
                && types.is_subsignature(own, theirs)
                && types.is_result_substitutable(own, theirs)
        })
    };
    let Some(first) = methods.iter().position(stands_for_all) else { return Vec::new() };
    methods.swap(0, first);
    methods.iter().map(|it| it.id).collect()
}

impl<'db> Types<'db> {
    /// The abstract members of an interface, apart from those that `Object` has too.
    fn abstract_interface_methods(&self, class: ClassId) -> Vec<&'db Method> {
        let site = Type::Class(self.this_type(class));
        let is_of_object = |method: &Method| {
            let same = |it: &Method| {
                it.name == method.name && it.flags.contains(Flags::PUBLIC) && self.is_subsignature_in(&site, method, it)
            };
            self.class(KNOWN.object).methods.iter().any(same)
        };
        let all = self.ancestry(class).flat_map(|it| &self.class(it).methods);
        all.filter(|it| it.flags & (Flags::ABSTRACT | Flags::DEFAULT | Flags::MODEL) == Flags::ABSTRACT)
            .filter(|it| !is_of_object(it) && self.member_methods(class, it.name).contains(&it.id))
            .collect()
    }

    pub fn is_functional_interface(&self, class: ClassId) -> bool {
        self.is_interface(class) && !functional_methods(self.db, class.key(self.db)).is_empty()
    }

    /// The function type of a lambda's target, with the interface in the target that has it.
    pub fn function_in<'a>(&self, target: &'a Type) -> Option<(&'a ClassType, FunctionType<'db>)> {
        let Type::Intersection(parts) = target else {
            return target.as_class().and_then(|it| Some((it, self.function_type(it)?)));
        };
        let classes: Vec<&ClassType> = parts.iter().map(Type::as_class).collect::<Option<_>>()?;
        let interfaces = classes.into_iter().filter(|it| it.class != KNOWN.object);
        let mut found: Vec<(&ClassType, &Method)> = Vec::new();
        for interface in interfaces {
            self.is_interface(interface.class).then_some(())?;
            let is_member = |method: &&Method| self.methods_of(target, method.name).iter().any(|it| it.id == method.id);
            found.extend(
                self.abstract_interface_methods(interface.class)
                    .into_iter()
                    .filter(is_member)
                    .map(|it| (interface, it)),
            );
        }
        let stands_for_all = |method: &Method| {
            found.iter().all(|(_, it)| it.name == method.name && self.is_subsignature_in(target, method, it))
        };
        let (interface, method) = found.iter().find(|it| stands_for_all(it.1))?;
        let methods = std::iter::once(method.id).chain(found.iter().map(|it| it.1.id)).unique().collect();
        Some((interface, self.function_of_methods(interface, Cow::Owned(methods))?))
    }

    /// The parameterization without wildcards that an implicitly typed lambda implements.
    pub fn without_wildcards(&self, class: &ClassType) -> ClassType {
        if !class.has_wildcards() {
            return class.clone();
        }
        let arguments = class.arguments().iter().zip(self.class_variables(class.class)).map(|(argument, parameter)| {
            let Some(wildcard) = argument.as_wildcard() else { return argument.clone() };
            let declared = Some(self.declared_bound(parameter)).filter(|it| !it.any(&mut Type::is_variable));
            match (wildcard, declared) {
                (Wildcard::Unbounded, declared) => declared.unwrap_or(Type::class(KNOWN.object)),
                (Wildcard::Extends(bound), Some(declared))
                    if !declared.is_class(KNOWN.object) && self.is_proper(bound) =>
                {
                    self.greatest_lower_bound(&[declared, bound.clone()]).unwrap_or_else(|| bound.clone())
                }
                (Wildcard::Extends(bound) | Wildcard::Super(bound), _) => bound.clone(),
            }
        });
        ClassType::new(class.class, arguments)
    }

    /// The interface with the arguments that a lambda's parameters of these types decide.
    pub fn taking_parameters(&self, interface: &ClassType, parameters: &[Type]) -> ClassType {
        let declared = self.function_type(&self.this_type(interface.class)).map(|it| it.parameters).unwrap_or_default();
        let pairs = self.class_variables(interface.class).zip(interface.arguments());
        let decided = pairs
            .map(|(variable, own)| matching_argument(&declared, parameters, variable).unwrap_or_else(|| own.clone()));
        ClassType::new(interface.class, decided)
    }

    /// None unless the type is a functional interface. Its wildcards are removed first.
    pub fn function_type(&self, interface: &ClassType) -> Option<FunctionType<'db>> {
        self.function_of_methods(interface, Cow::Borrowed(functional_methods(self.db, interface.class.key(self.db))))
    }

    fn function_of_methods(&self, interface: &ClassType, methods: Cow<'db, [MethodId]>) -> Option<FunctionType<'db>> {
        let method = self.method(*methods.first()?);
        let site = Type::Class(self.without_wildcards(interface));
        let view = self.method_view(&site, method);
        Some(FunctionType {
            is_generic: !method.type_parameters.is_empty() && !view.erases,
            parameters: method.parameters.iter().map(|it| self.substitute(&view, &it.ty)).collect(),
            result: self.substitute(&view, &method.result),
            throws: self.common_throws(&site, &methods, &view),
            methods,
        })
    }

    /// The exceptions that all the methods allow. `first_view` is that of the first.
    pub fn common_throws(&self, site: &Type, methods: &[MethodId], first_view: &Substitution) -> Vec<Type> {
        let first = self.method(methods[0]);
        let mut common: Vec<Type> = first.throws.iter().map(|it| self.substitute(first_view, it)).collect();
        for method in methods[1..].iter().map(|it| self.method(*it)) {
            let view = self.method_view(site, method);
            let view =
                self.adapt((method, &view), (first, first_view)).unwrap_or(Substitution { erases: true, ..view });
            let allowed: Vec<Type> = method.throws.iter().map(|it| self.substitute(&view, it)).collect();
            let is_within = |ty: &Type, list: &[Type]| {
                list.iter().any(|it| it == ty || (self.is_proper(it) && self.is_proper(ty) && self.is_subtype(ty, it)))
            };
            let narrower: Vec<Type> =
                allowed.iter().filter(|it| is_within(it, &common) && !common.contains(it)).cloned().collect();
            common.retain(|it| is_within(it, &allowed));
            common.extend(narrower);
        }
        common
    }
}
