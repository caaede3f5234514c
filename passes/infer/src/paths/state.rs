//! What is known at one point of a method, in terms of the values on entry.

use std::collections::BTreeMap;
use std::rc::Rc;

use jvouch_semantics::tree::{Expr, ExprKind, LocalId};

use crate::spec::*;

/// Holds what is being returned.
pub(super) const RETURNED: LocalId = LocalId(jvouch_core::FIRST_TEMPORARY - 1);

/// A condition that holds on a path.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub condition: Rc<Expr>,
    /// False if the code throws when the condition fails. A postcondition then need not be guarded by it.
    pub is_branch: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct State {
    pub(super) locals: BTreeMap<LocalId, Rc<Expr>>,
    /// Places and their values. Places that are spelled differently are taken to be different.
    pub writes: Vec<Rc<(Expr, Expr)>>,
    /// What loops and libraries have made true of whole ranges.
    pub facts: Vec<Rc<Expr>>,
    pub path: Vec<Step>,
}

pub(super) fn branches(steps: &[Step]) -> impl Iterator<Item = Expr> {
    steps.iter().filter(|it| it.is_branch).map(|it| (*it.condition).clone())
}

impl State {
    /// The branches that were taken since the path had this length.
    pub fn taken(&self, since: usize) -> Expr {
        all(branches(self.path.get(since..).unwrap_or_default()))
    }

    pub fn returned(&self) -> Expr {
        self.locals.get(&RETURNED).map_or_else(unknown, |it| (**it).clone())
    }

    /// What a variable, a field, an element or the length of an array is.
    pub fn read(&self, place: &Expr) -> Expr {
        match (&place.kind, self.writes.iter().find(|it| it.0 == *place)) {
            (ExprKind::Local(id), _) => self.locals.get(id).map_or_else(unknown, |it| (**it).clone()),
            (_, Some(write)) => write.1.clone(),
            (ExprKind::Length(_), None) => place.clone(),
            (_, None) => old(place.clone()),
        }
    }

    pub(super) fn set(&mut self, id: LocalId, value: Expr) {
        self.locals.insert(id, Rc::new(value));
    }

    pub(super) fn write(&mut self, place: Expr, value: Expr) {
        if let ExprKind::Local(id) = place.kind {
            return self.set(id, value);
        }
        self.writes.retain(|it| it.0 != place);
        self.writes.push(Rc::new((place, value)));
    }

    pub(super) fn writes_since<'a>(&'a self, earlier: &'a State) -> impl Iterator<Item = &'a (Expr, Expr)> {
        self.writes.iter().filter(|write| !earlier.writes.contains(write)).map(|it| &**it)
    }

    pub(super) fn assuming(&self, condition: Expr) -> State {
        let mut state = self.clone();
        state.path.push(Step { condition: Rc::new(condition), is_branch: true });
        state
    }

    /// Merges the states into one with conditional values. Those that diverged last are joined first, to match the
    /// nesting of the code.
    pub fn join(mut states: Vec<State>) -> Option<State> {
        while let Some(at) = (1..states.len()).max_by_key(|&at| states[at - 1].shared_steps(&states[at])) {
            let later = states.remove(at);
            states[at - 1] = states[at - 1].or_else(&later);
        }
        states.pop()
    }

    fn shared_steps(&self, other: &State) -> usize {
        self.path
            .iter()
            .zip(&other.path)
            .take_while(|(own, other)| Rc::ptr_eq(&own.condition, &other.condition))
            .count()
    }

    fn or_else(&self, other: &State) -> State {
        let shared = self.shared_steps(other);
        let (condition, reached) = match (self.path.get(shared), other.path.get(shared)) {
            (Some(own), Some(opposite)) if not(&own.condition) == *opposite.condition => {
                let reached = choose(&own.condition, &self.taken(shared + 1), &other.taken(shared + 1));
                ((*own.condition).clone(), reached)
            }
            _ => (self.taken(shared), or(&self.taken(shared), &other.taken(shared))),
        };
        let mut joined = State { path: self.path[..shared].to_vec(), ..State::default() };
        if as_truth(&reached) != Some(true) {
            joined = joined.assuming(reached);
        }
        for (id, value) in &self.locals {
            let pick = |it: &Rc<Expr>| if it == value { it.clone() } else { Rc::new(choose(&condition, value, it)) };
            joined.locals.extend(other.locals.get(id).map(|it| (*id, pick(it))));
        }
        for write in
            self.writes.iter().chain(other.writes.iter().filter(|it| self.writes.iter().all(|own| own.0 != it.0)))
        {
            let is_in_both = self.writes.contains(write) && other.writes.contains(write);
            let is_only = [self, other].iter().any(|state| state.writes.iter().all(|it| it.0 != write.0));
            // An object that one branch has made does not exist in the other.
            joined.writes.push(match is_in_both || is_only && has(&write.0, is_new) {
                true => write.clone(),
                false => Rc::new((write.0.clone(), choose(&condition, &self.read(&write.0), &other.read(&write.0)))),
            });
        }
        joined.facts = self.facts.iter().filter(|fact| other.facts.contains(fact)).cloned().collect();
        for (own, opposite, condition) in [(self, other, condition.clone()), (other, self, not(&condition))] {
            let only_here = own.facts.iter().filter(|fact| !opposite.facts.contains(fact));
            joined.facts.extend(only_here.map(|fact| Rc::new(implication(&condition, fact))));
        }
        joined
    }
}
