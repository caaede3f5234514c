//! Lambdas and method references. Each is checked where it is made, against a type whose nullness is inferred.

use jvouch_core::hierarchy::is_source;
use jvouch_core::{Lambda, Stmt};
use jvouch_semantics::method;
use jvouch_semantics::model::Type;
use jvouch_semantics::tree::{SpecModifiers, Variable};

use super::early_use::is_run_at_once;
use super::operands::Given;
use super::state::NON_NULL;
use super::statements::Run;
use super::{Checker, Returning};
use crate::declared::signature;
use crate::types::*;

impl<'db> Checker<'db> {
    pub(super) fn define_lambda(&mut self, variable: &Variable, lambda: &'db Lambda, stmt: &Stmt) {
        let db = self.db;
        let ground = self.unspecified(&variable.ty).map_inside(&mut |it| match &it.shape {
            Shape::Wildcard(bounds) => bounds.lower.as_ref().unwrap_or(&bounds.upper[0]).clone(),
            _ => it.clone(),
        });
        let ty = ground.map_inside(&mut |it| self.types.with_unknowns(it)).with(Nullness::NON_NULL);
        let (outer_state, mut results, mut parameters) = (self.state.clone(), Vec::new(), Vec::<Ty>::new());
        // The lambda may run at any later time, when fields may have changed and its object has been constructed.
        self.forget_changeable();
        if !is_run_at_once(db, variable.id, self.run.later) {
            self.state.iter_mut().for_each(|it| it.unset.clear());
        }
        for id in &lambda.implements {
            let (declared, bindings) = (signature(db, *id, self.types.view), self.types.bindings_as(&ty, id.class));
            results.push((substitute(&declared.result, &bindings), *id));
            for (index, (parameter, written)) in declared.parameters.iter().zip(&method(db, *id).parameters).enumerate()
            {
                let mut given = substitute(parameter, &bindings);
                if self.types.is_strict()
                    && !written.ty.is_variable()
                    && (!is_source(db, id.class) || lambda.implements.len() > 1)
                {
                    given.nullness.doubt = Doubt::Source;
                }
                match parameters.get_mut(index) {
                    Some(known) => {
                        *known = known.with(self.types.own_nullness(known).join(self.types.own_nullness(&given)))
                    }
                    None => parameters.push(given),
                }
            }
        }
        for (parameter, ty) in lambda.body.parameters.iter().zip(parameters) {
            let is_nullable = parameter.modifiers.contains(SpecModifiers::NULLABLE);
            // If a raw type has erased the parameter's shape, use its Java type instead.
            let ty = if ty.shape == Shape::Opaque {
                self.unspecified(&parameter.ty).with(self.types.own_nullness(&ty))
            } else {
                ty
            };
            self.declare_parameter(parameter, if is_nullable { ty.with(Nullness::NULLABLE) } else { ty }, true);
        }
        results.retain(|_| lambda.body.result.is_reference());
        let outer_run = std::mem::replace(&mut self.run, Run::new(Returning { results, lambda: Some(stmt.span) }));
        self.block(&lambda.body.block);
        let accepted = std::mem::replace(&mut self.run, outer_run).accepted;
        self.state = outer_state;
        let rejects_null = match &lambda.body.parameters[..] {
            [only] if lambda.body.result == Type::BOOLEAN && !lambda.body.reassigned().contains(&only.id) => {
                let path = self.paths.local(only.id);
                accepted.is_some_and(|it| {
                    it.known.get(path) & (NON_NULL | super::state::SURE) == NON_NULL | super::state::SURE
                })
            }
            _ => false,
        };
        self.bind(variable, Given::of(ty));
        self.locals.entry(variable.id).and_modify(|it| it.rejects_null = rejects_null);
    }
}
