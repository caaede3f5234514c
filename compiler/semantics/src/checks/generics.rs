//! Type parameters, type arguments and their bounds.

use itertools::Itertools;
use jvouch_syntax::{SyntaxNode, ast};

use super::Checker;
use crate::db::Db;
use crate::declared::{has_cyclic_bound, name_of, type_parameter_nodes, type_parameters};
use crate::model::*;
use crate::names::Scope;

/// Checks the arguments that `nodes` spell against the bounds of their parameters.
pub(crate) fn check_type_arguments(
    db: &dyn Db,
    scope: &Scope,
    ty: &ClassType,
    nodes: &[SyntaxNode],
    errors: &mut Vec<Diagnostic>,
) {
    let Some(class) = crate::class(db, ty.class) else { return };
    let object = crate::types::KNOWN.object;
    let is_bounded = class.type_parameters.iter().any(|it| it.bounds.iter().any(|bound| !bound.is_class(object)));
    if !is_bounded || ty.arguments().iter().any(Type::has_error) {
        return;
    }
    let mut checker = Checker::new(db, errors);
    if let Some(index) = checker.types.argument_out_of_bounds(ty).filter(|&index| index < nodes.len()) {
        let (argument, parameter) = (checker.types.display(&ty.arguments()[index]), class.type_parameters[index].name);
        let message = format!("type argument {argument} is not within bounds of type-variable {parameter}");
        checker.error_at(scope, &nodes[index], message);
    }
}

impl Checker<'_, '_> {
    pub(super) fn type_parameters(&mut self, scope: &Scope, declaration: &SyntaxNode, owner: GenericOwner) {
        let nodes = type_parameter_nodes(declaration);
        let uncut = type_parameters(self.db, scope, declaration);
        let cyclic = (0..nodes.len()).find(|&index| has_cyclic_bound(owner, &uncut, index));
        for (index, node) in nodes.iter().enumerate() {
            let name = name_of(node);
            self.annotations(scope, &node.annotations().collect_vec(), &["TYPE_PARAMETER", "TYPE_USE"]);
            if uncut[..index].iter().any(|earlier| earlier.name == name) {
                self.error_at_name(scope, node, format!("type variable {name} is already defined"));
            } else if cyclic == Some(index) {
                self.error_at_name(scope, node, format!("cyclic inheritance involving {name}"));
            }
            self.bounds(scope, node);
        }
    }

    fn bounds(&mut self, scope: &Scope, parameter: &ast::TypeParam) {
        let mut bounds: Vec<Type> = Vec::new();
        for node in parameter.bounds() {
            let bound = self.resolve(scope, &node);
            let fault = match (&bound, bounds.first()) {
                (Type::Error, _) | (Type::Class(_) | Type::Variable(_), None) => None,
                (_, None) => Some("unexpected type: a bound must be a class or a type variable"),
                (_, Some(Type::Variable(_))) => Some("a type variable may not be followed by other bounds"),
                _ if !self.types.is_interface_type(&bound) => Some("interface expected here"),
                _ if bounds.iter().any(|earlier| earlier.class_id() == bound.class_id()) => Some("repeated interface"),
                _ => None,
            };
            if let Some(message) = fault {
                return self.error_at(scope, &node, message);
            }
            bounds.push(bound);
        }
        let classes: Vec<_> = bounds.iter().filter_map(Type::as_class).collect();
        if let Some(message) = self.conflicting_arguments(&classes).or_else(|| self.conflicting_methods(&classes)) {
            self.error_at_name(scope, parameter, message);
        }
    }

    /// Why nothing can be a subtype of all these, if no method could implement an abstract one of each of two.
    fn conflicting_methods(&self, bounds: &[&ClassType]) -> Option<String> {
        let types = &self.types;
        let abstract_methods = |bound: &&ClassType| {
            let site = types.capture(Type::Class((*bound).clone()));
            let all = types.ancestry(bound.class).flat_map(|it| &types.class(it).methods);
            let members = all.filter(|it| {
                it.flags.contains(Flags::ABSTRACT) && types.member_methods(bound.class, it.name).contains(&it.id)
            });
            members.map(|method| (method, types.method_view(&site, method))).collect::<Vec<_>>()
        };
        let methods: Vec<_> = bounds.iter().filter(|_| bounds.len() > 1).flat_map(abstract_methods).collect();
        methods.iter().tuple_combinations().filter(|(one, other)| one.0.name == other.0.name).find_map(
            |(one, other)| {
                let (one, other) = ((one.0, &one.1), (other.0, &other.1));
                if !types.is_subsignature(one, other) && !types.is_subsignature(other, one) {
                    return self.have_same_erasure(one.0, other.0).then(|| self.name_clash(one.0, other.0));
                }
                let fits_both = |(method, view): &(&Method, _)| {
                    method.name == one.0.name
                        && [one, other].iter().all(|it| types.is_result_substitutable((method, view), *it))
                };
                let message =
                    || format!("{} and {} have unrelated return types", self.describe(one.0), self.describe(other.0));
                (one.0.id != other.0.id && !methods.iter().any(fits_both)).then(message)
            },
        )
    }

    /// Why nothing can be a subtype of all these, if two of them give one generic class different arguments.
    pub(super) fn conflicting_arguments(&self, supertypes: &[&ClassType]) -> Option<String> {
        let types = &self.types;
        for (index, later) in supertypes.iter().enumerate().skip(1) {
            for ancestor in types.ancestry(later.class).filter(|&it| types.is_generic(it)) {
                let one = Type::Class(types.class_as_super(later, ancestor)?);
                let earlier = supertypes[..index].iter().filter_map(|it| types.class_as_super(it, ancestor));
                if let Some(other) = earlier.map(Type::Class).find(|other| !types.is_same_type(&one, other)) {
                    let (name, one, other) = (self.name(ancestor), types.display(&one), types.display(&other));
                    return Some(format!("{name} cannot be inherited with different arguments: {other} and {one}"));
                }
            }
        }
        None
    }
}
