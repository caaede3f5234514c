//! Adds bounds, and draws their consequences.

use super::{BoundKind, Change};
use crate::model::{ClassId, Type};
use crate::types::{KNOWN, Types};

/// The comparisons of bounds that one round of incorporation may make.
const MAX_STEPS: usize = 2_000_000;
/// A bound with more parts than this comes from a chain of ever larger bounds.
const MAX_BOUND_SIZE: usize = 4_000;

impl Types<'_> {
    /// Both the variable and the bound are unsolved. A contradiction shows only in [`Types::incorporate`].
    pub(in crate::types) fn add_bound(&self, variable: u32, kind: BoundKind, bound: &Type) -> bool {
        match (kind, bound) {
            (_, Type::Inference(other)) if *other == variable => {}
            (BoundKind::Equal, Type::Inference(other)) => {
                self.merge_variables(variable.max(*other), variable.min(*other))
            }
            (_, Type::Inference(other)) => {
                let opposite = if kind == BoundKind::Lower { BoundKind::Upper } else { BoundKind::Lower };
                self.push_bound(variable, kind, bound);
                self.push_bound(*other, opposite, &Type::Inference(variable));
            }
            _ => self.push_bound(variable, kind, bound),
        }
        true
    }

    fn push_bound(&self, id: u32, kind: BoundKind, bound: &Type) {
        let bound = self.resolved(bound);
        let state = &mut *self.inference.borrow_mut();
        let Some(variable) = state.variables.get_mut(id as usize) else { return };
        if bound != Type::Inference(id) && !variable.bounds.iter().any(|it| it.0 == kind && it.1 == bound) {
            state.pending.push_back((id, variable.bounds.len()));
            state.changes.push(Change::Bound(id));
            variable.bounds.push((kind, bound));
        }
    }

    fn merge_variables(&self, absorbed: u32, kept: u32) {
        let (bounds, is_thrown) = {
            let state = self.inference.borrow();
            let Some(variable) = state.variables.get(absorbed as usize) else { return };
            (variable.bounds.clone(), variable.is_thrown)
        };
        self.set_instance(absorbed, Type::Inference(kept));
        for (kind, bound) in &bounds {
            self.push_bound(kept, *kind, bound);
        }
        if is_thrown {
            self.mark_thrown(&Type::Inference(kept));
        }
    }

    pub(super) fn set_instance(&self, variable: u32, instance: Type) {
        let state = &mut *self.inference.borrow_mut();
        state.variables[variable as usize].instance = Some(instance);
        state.changes.push(Change::Instance(variable));
    }

    pub(super) fn bound_at(&self, variable: u32, index: usize) -> Option<(BoundKind, Type)> {
        self.inference.borrow().variables[variable as usize].bounds.get(index).cloned()
    }

    /// Compares each new bound with the others of its variable. False if they contradict each other.
    pub fn incorporate(&self) -> bool {
        let mut steps = 0;
        loop {
            let Some((variable, index)) = self.inference.borrow_mut().pending.pop_front() else { return true };
            // The bounds of a merged or solved variable were all passed on.
            if self.instance_of(&Type::Inference(variable)).is_some() {
                continue;
            }
            let Some((kind, bound)) = self.bound_at(variable, index) else { continue };
            steps += index + 1;
            let mut size = 0;
            let is_too_large = bound.any(&mut |_| {
                size += 1;
                size > MAX_BOUND_SIZE
            });
            if steps > MAX_STEPS || is_too_large {
                self.inference.borrow_mut().is_exhausted = true;
                return self.contradiction(variable);
            }
            let mut earlier = (0..index).filter_map(|it| self.bound_at(variable, it));
            if !earlier.all(|other| self.agree((kind, &bound), (other.0, &other.1))) {
                return self.contradiction(variable);
            }
        }
    }

    pub(super) fn contradiction(&self, variable: u32) -> bool {
        let state = &mut *self.inference.borrow_mut();
        state.conflict = Some(variable);
        state.pending.clear();
        false
    }

    pub(super) fn agree(&self, one: (BoundKind, &Type), other: (BoundKind, &Type)) -> bool {
        match (one.0, other.0) {
            (BoundKind::Lower, BoundKind::Lower) => true,
            (BoundKind::Equal, BoundKind::Equal) => self.is_same_type(one.1, other.1),
            (BoundKind::Upper, BoundKind::Upper) => self.upper_bounds_agree(one.1, other.1),
            _ if one.0 < other.0 => self.is_subtype_unchecked(one.1, other.1),
            _ => self.is_subtype_unchecked(other.1, one.1),
        }
    }

    /// A type inherits a generic class only once, so two upper bounds must give it the same arguments.
    fn upper_bounds_agree(&self, one: &Type, other: &Type) -> bool {
        let is_class = |it: &Type| !self.is_interface_type(it) && self.is_proper(it);
        if is_class(one)
            && is_class(other)
            && self.greatest_lower_bound(&[self.resolved(one), self.resolved(other)]).is_none()
        {
            return false;
        }
        self.common_generic_classes(one, other).into_iter().all(|class| {
            let Some((one, other)) = self.as_super(one, class).zip(self.as_super(other, class)) else { return true };
            let mut pairs = one.arguments().iter().zip(other.arguments());
            pairs.all(|(one, other)| one.is_wildcard() || other.is_wildcard() || self.is_same_type(one, other))
        })
    }

    /// The nearest classes that both types inherit, as far as they are generic.
    pub fn common_generic_classes(&self, one: &Type, other: &Type) -> Vec<ClassId> {
        let is_trivial = |it: &Type| it.is_class(KNOWN.object) || self.as_open_variable(it).is_some();
        if is_trivial(one) || is_trivial(other) {
            return Vec::new();
        }
        let mut classes = self.nearest_common_classes(&[&self.resolved(one), &self.resolved(other)]);
        classes.retain(|it| self.is_generic(*it));
        classes
    }
}
