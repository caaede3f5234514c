//! Chooses a type for each inference variable.

use rustc_hash::FxHashMap;

use super::BoundKind;
use crate::model::Type;
use crate::types::{KNOWN, Types};

/// Finds the groups of variables that depend on each other, each after those that it depends on.
#[derive(Default)]
struct Groups {
    /// The order in which each variable was reached, or `usize::MAX` once its group is complete.
    order: FxHashMap<u32, usize>,
    stack: Vec<u32>,
    groups: Vec<Vec<u32>>,
}

impl Groups {
    fn visit(&mut self, types: &Types, variable: u32) -> usize {
        if let Some(order) = self.order.get(&variable) {
            return *order;
        }
        let (own, depth) = (self.order.len(), self.stack.len());
        self.order.insert(variable, own);
        self.stack.push(variable);
        let earliest = types.dependencies(variable).into_iter().fold(own, |low, it| low.min(self.visit(types, it)));
        if earliest < own {
            return earliest;
        }
        let group = self.stack.split_off(depth);
        self.order.extend(group.iter().map(|it| (*it, usize::MAX)));
        self.groups.push(group);
        usize::MAX
    }
}

impl Types<'_> {
    fn dependencies(&self, variable: u32) -> Vec<u32> {
        let mut found = Vec::new();
        for (_, bound) in &self.inference.borrow().variables[variable as usize].bounds {
            self.open_variables(bound, &mut found);
        }
        found
    }

    fn groups(&self, variables: &[u32]) -> Vec<Vec<u32>> {
        let mut groups = Groups::default();
        for variable in variables.iter().filter_map(|it| self.as_open_variable(&Type::Inference(*it))) {
            groups.visit(self, variable);
        }
        groups.groups
    }

    /// The unsolved variables among these, and all that must be solved before or with them.
    pub fn dependency_closure(&self, variables: &[u32]) -> Vec<u32> {
        self.groups(variables).concat()
    }

    /// Solves the variables, and those that they depend on. False if there is no solution.
    pub fn solve(&self, variables: &[u32]) -> bool {
        if !self.incorporate() {
            return false;
        }
        if let [only] = variables
            && self.as_open_variable(&Type::Inference(*only)) == Some(*only)
            && self.dependencies(*only).is_empty()
        {
            return self.solve_group(variables);
        }
        self.groups(variables).iter().all(|group| self.solve_group(group))
    }

    /// Solves every variable that the types mention.
    pub fn solve_types<'a>(&self, types: impl IntoIterator<Item = &'a Type>) -> bool {
        let mut variables = Vec::new();
        types.into_iter().for_each(|it| self.open_variables(it, &mut variables));
        self.solve(&variables)
    }

    /// Makes each unsolved variable of the type an error, after a failure has been reported.
    pub fn abandon(&self, ty: &Type) {
        let mut variables = Vec::new();
        self.open_variables(ty, &mut variables);
        variables.into_iter().for_each(|it| self.set_instance(it, Type::Error));
        self.inference.borrow_mut().pending.clear();
    }

    fn still_open(&self, group: &[u32]) -> Vec<u32> {
        let mut open: Vec<u32> = group.iter().filter_map(|it| self.as_open_variable(&Type::Inference(*it))).collect();
        open.sort_unstable();
        open.dedup();
        open
    }

    fn solve_group(&self, group: &[u32]) -> bool {
        let snapshot = self.snapshot();
        if self.solve_from_bounds(group) {
            return true;
        }
        self.rollback(snapshot);
        self.solve_as_fresh(&self.still_open(group))
    }

    /// Prefers equal bounds to lower ones, and those to upper ones, across the whole group.
    fn solve_from_bounds(&self, group: &[u32]) -> bool {
        loop {
            let open = self.still_open(group);
            if open.is_empty() {
                return true;
            }
            let mut stages = [BoundKind::Equal, BoundKind::Lower, BoundKind::Upper]
                .into_iter()
                .map(|stage| open.iter().filter_map(|it| Some((*it, self.candidate(*it, stage)?))).collect::<Vec<_>>());
            let Some(chosen) = stages.find(|it| !it.is_empty()) else { return false };
            let Some(chosen) = chosen.into_iter().map(|(id, it)| Some((id, it?))).collect() else { return false };
            if !self.instantiate(chosen) {
                return false;
            }
        }
    }

    fn proper_bounds(&self, variable: u32, kind: BoundKind) -> Vec<Type> {
        let mut bounds = self.bounds(variable, |it| it == kind);
        bounds.retain(|it| self.is_proper(it));
        bounds.reverse();
        bounds
    }

    /// None if bounds of this kind say nothing yet, and `Some(None)` if no type meets them.
    fn candidate(&self, variable: u32, stage: BoundKind) -> Option<Option<Type>> {
        let mut bounds = self.proper_bounds(variable, stage);
        match stage {
            BoundKind::Equal => bounds.into_iter().next().map(Some),
            BoundKind::Lower if bounds.len() <= 1 => bounds.pop().map(Some),
            BoundKind::Lower => Some(Some(self.least_upper_bound(&bounds))),
            BoundKind::Upper => {
                let unchecked = Type::class(KNOWN.runtime_exception);
                let is_thrown = self.inference.borrow().variables[variable as usize].is_thrown;
                if is_thrown && bounds.iter().all(|it| self.is_subtype(&unchecked, it)) {
                    return Some(Some(unchecked));
                }
                // A bound of `Object` is left out of the table.
                let is_unbounded = || {
                    let declared = self.inferred_parameter(variable).map_or(&[][..], |it| self.declared_bounds(it));
                    let upper = self.bounds(variable, |it| it == stage);
                    declared.iter().all(|it| it.is_class(KNOWN.object))
                        || upper.iter().all(|it| self.as_open_variable(it).is_some())
                };
                (!bounds.is_empty() || is_unbounded()).then(|| self.greatest_lower_bound(&bounds))
            }
        }
    }

    fn instantiate(&self, chosen: Vec<(u32, Type)>) -> bool {
        chosen.iter().for_each(|(variable, instance)| self.set_instance(*variable, instance.clone()));
        let holds = |(variable, instance): &(u32, Type)| {
            let bounds = || (0..).map_while(|index| self.bound_at(*variable, index));
            // Incorporation has compared an equal bound with the others, and doing so again would capture it anew.
            let is_compared = bounds().any(|(kind, bound)| kind == BoundKind::Equal && bound == *instance);
            let meets = |(kind, bound): (BoundKind, Type)| {
                bound == *instance || self.agree((BoundKind::Equal, instance), (kind, &bound))
            };
            is_compared || bounds().all(meets) || self.contradiction(*variable)
        };
        chosen.iter().all(holds) && self.incorporate()
    }

    /// The last resort: where upper bounds mention the group, fresh type variables with just those bounds.
    fn solve_as_fresh(&self, group: &[u32]) -> bool {
        let mut recursive = Vec::new();
        let mut chosen = Vec::new();
        for variable in group.iter().copied() {
            let bounds = self.bounds(variable, |it| it == BoundKind::Upper);
            if bounds.iter().any(|it| !self.is_proper(it)) {
                recursive.push((variable, bounds));
            } else {
                let Some(instance) = self.greatest_lower_bound(&bounds) else { return self.contradiction(variable) };
                chosen.push((variable, instance));
            }
        }
        let mut as_sibling = |part: &Type| {
            let id = self.as_open_variable(part)?;
            let plain = || chosen.iter().find(|it| it.0 == id).map_or(Type::class(KNOWN.object), |it| it.1.clone());
            Some(recursive.iter().position(|it| it.0 == id).map_or_else(plain, |index| Type::sibling(index as u32)))
        };
        let uppers = recursive
            .iter()
            .map(|(_, bounds)| self.intersection(bounds.iter().map(|it| it.map(&mut as_sibling)).collect()));
        let fresh = self.fresh_group(uppers.collect());
        chosen.extend(recursive.iter().map(|it| it.0).zip(fresh));
        self.instantiate(chosen)
    }
}
