//! Inference variables: their bounds, and how to take back what a failed attempt added.
//!
//! All the variables of a body share one table, so a nested call joins the inference of the call around it merely by
//! being checked against its parameter. Equal variables are merged.

mod incorporation;
mod resolution;

use std::collections::VecDeque;
use std::sync::Arc;

use super::{KNOWN, Substitution, Types};
use crate::model::{Type, TypeVariable};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BoundKind {
    Lower,
    Equal,
    Upper,
}

struct Variable {
    parameter: TypeVariable,
    bounds: Vec<(BoundKind, Type)>,
    /// Its solution, or the variable that it was merged into.
    instance: Option<Type>,
    is_thrown: bool,
}

enum Change {
    Bound(u32),
    Instance(u32),
    Thrown(u32),
}

#[derive(Default)]
pub(super) struct State {
    variables: Vec<Variable>,
    changes: Vec<Change>,
    /// The bounds that are not incorporated yet, by variable and index.
    pending: VecDeque<(u32, usize)>,
    /// The variable whose bounds were last found to contradict each other, for messages.
    conflict: Option<u32>,
    is_exhausted: bool,
}

/// A state of inference to return to.
pub struct Snapshot {
    variables: usize,
    changes: usize,
    pending: VecDeque<(u32, usize)>,
}

impl Types<'_> {
    /// One variable for each parameter. [`Types::declare_bounds`] must follow.
    pub fn fresh_variables(&self, parameters: impl Iterator<Item = TypeVariable>) -> Arc<[Type]> {
        let fresh = |parameter| {
            let variables = &mut self.inference.borrow_mut().variables;
            variables.push(Variable { parameter, bounds: Vec::new(), instance: None, is_thrown: false });
            Type::Inference(variables.len() as u32 - 1)
        };
        parameters.map(fresh).collect()
    }

    /// Gives fresh variables the bounds of their parameters.
    pub fn declare_bounds(&self, variables: &[Type], view: &Substitution) {
        for variable in variables {
            let Type::Inference(id) = variable else { continue };
            for bound in self.inferred_parameter(*id).map_or(&[][..], |it| self.declared_bounds(it)) {
                if !bound.is_class(KNOWN.object) {
                    self.is_subtype(variable, &self.substitute(view, bound));
                }
            }
        }
    }

    pub(super) fn inferred_parameter(&self, variable: u32) -> Option<TypeVariable> {
        self.inference.borrow().variables.get(variable as usize).map(|it| it.parameter)
    }

    /// Notes that a variable stands in a `throws` clause, so that it becomes unchecked if nothing else decides it.
    pub fn mark_thrown(&self, ty: &Type) {
        let Some(id) = self.as_open_variable(ty) else { return };
        let state = &mut *self.inference.borrow_mut();
        if !std::mem::replace(&mut state.variables[id as usize].is_thrown, true) {
            state.changes.push(Change::Thrown(id));
        }
    }

    /// What an inference variable has become. None for any other type.
    #[inline]
    pub(super) fn instance_of(&self, ty: &Type) -> Option<Type> {
        let Type::Inference(id) = ty else { return None };
        self.inference.borrow().variables.get(*id as usize)?.instance.clone()
    }

    /// The unsolved variable that the type is.
    pub fn as_open_variable(&self, ty: &Type) -> Option<u32> {
        let Type::Inference(id) = ty else { return None };
        match &self.inference.borrow().variables.get(*id as usize)?.instance {
            Some(instance) => self.as_open_variable(instance),
            None => Some(*id),
        }
    }

    /// The type with every solved variable replaced.
    pub fn resolved(&self, ty: &Type) -> Type {
        ty.map(&mut |part| self.resolved_part(part))
    }

    fn resolved_part(&self, part: &Type) -> Option<Type> {
        match part {
            Type::Inference(_) => self.instance_of(part).map(|it| self.resolved(&it)),
            Type::Captured(capture) => {
                capture.replaced(&mut |it| self.resolved_part(it)).map(|it| Type::Captured(it.into()))
            }
            _ => None,
        }
    }

    fn any_open_variable(&self, ty: &Type, test: &mut dyn FnMut(u32) -> bool) -> bool {
        ty.any(&mut |part| match part {
            Type::Inference(id) if part.as_sibling().is_none() => match self.instance_of(part) {
                Some(instance) => self.any_open_variable(&instance, test),
                None => test(*id),
            },
            Type::Captured(capture) => capture.any_bound(&mut |it| self.any_open_variable(it, test)),
            _ => false,
        })
    }

    /// Whether it mentions no unsolved variable.
    pub fn is_proper(&self, ty: &Type) -> bool {
        !self.any_open_variable(ty, &mut |_| true)
    }

    /// Adds the unsolved variables that it mentions to `found`, each once.
    pub fn open_variables(&self, ty: &Type, found: &mut Vec<u32>) {
        self.any_open_variable(ty, &mut |id| {
            if !found.contains(&id) {
                found.push(id);
            }
            false
        });
    }

    /// The bounds of an unsolved variable whose kinds pass `test`.
    pub fn bounds(&self, variable: u32, test: impl Fn(BoundKind) -> bool) -> Vec<Type> {
        let state = self.inference.borrow();
        let bounds = state.variables[variable as usize].bounds.iter();
        bounds.filter(|(kind, _)| test(*kind)).map(|(_, bound)| self.resolved(bound)).collect()
    }

    pub fn snapshot(&self) -> Snapshot {
        let state = self.inference.borrow();
        Snapshot { variables: state.variables.len(), changes: state.changes.len(), pending: state.pending.clone() }
    }

    /// Forgets the variables and bounds added since the snapshot.
    pub fn rollback(&self, snapshot: Snapshot) {
        let state = &mut *self.inference.borrow_mut();
        for change in state.changes.drain(snapshot.changes..).rev() {
            match change {
                Change::Bound(id) => drop(state.variables[id as usize].bounds.pop()),
                Change::Instance(id) => state.variables[id as usize].instance = None,
                Change::Thrown(id) => state.variables[id as usize].is_thrown = false,
            }
        }
        state.variables.truncate(snapshot.variables);
        state.pending = snapshot.pending;
    }

    /// Whether inference gave up on too large a problem since this was last asked.
    pub fn take_exhaustion(&self) -> bool {
        std::mem::take(&mut self.inference.borrow_mut().is_exhausted)
    }

    /// Words for the contradiction that made [`Types::incorporate`] fail. Ask before a rollback.
    pub fn describe_conflict(&self) -> Option<String> {
        let id = self.inference.borrow_mut().conflict.take()?;
        let name = self.display(&Type::Variable(self.inferred_parameter(id)?));
        let phrases = [(BoundKind::Equal, "be"), (BoundKind::Lower, "include"), (BoundKind::Upper, "extend")];
        let demands = phrases.into_iter().filter_map(|(kind, verb)| {
            let bounds = self.bounds(id, |it| it == kind);
            let shown: Vec<&Type> = bounds.iter().filter(|it| self.as_open_variable(it).is_none()).collect();
            (!shown.is_empty()).then(|| format!("{verb} {}", self.display_all(shown)))
        });
        Some(format!("no type for {name} can {}", demands.collect::<Vec<_>>().join(" and ")))
    }
}
