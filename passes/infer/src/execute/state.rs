//! What is known at one point of a symbolic run.

use std::collections::BTreeMap;

use jvouch_semantics::tree::BinaryOp::*;
use jvouch_semantics::tree::LocalId;

use crate::term::{Kind, Term};

/// Why a condition holds on a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    Branch,
    /// An earlier jump was not taken.
    NotLeft,
    NotThrown,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct State {
    pub(super) locals: BTreeMap<LocalId, Term>,
    /// Locations that are spelled differently are taken to be different.
    pub writes: Vec<(Term, Term)>,
    /// What loops have made true of whole ranges.
    pub facts: Vec<Term>,
    pub path: Vec<(Term, Reason)>,
}

impl State {
    /// The branches that were taken since the path had this length.
    pub fn branches(&self, since: usize) -> Term {
        Term::all(self.path.iter().skip(since).filter(|(_, why)| *why == Reason::Branch).map(|(it, _)| it.clone()))
    }

    /// When a normal return takes this path. What is unknown is left out, and the proof decides whether it mattered.
    pub fn guard(&self) -> Term {
        let conditions =
            self.path.iter().filter(|(_, why)| *why != Reason::NotThrown).flat_map(|(it, _)| it.conjuncts());
        let conditions: Vec<_> = conditions.map(|it| known_alternatives(&it).unwrap_or(it)).collect();
        let is_pinned = |subject: &Term| {
            conditions.iter().any(|it| matches!(it.parts(), (Kind::Binary(Equal, _), [left, _]) if left == subject))
        };
        let is_idle = |it: &Term| matches!(it.parts(), (Kind::Binary(NotEqual, _), [left, _]) if is_pinned(left));
        let is_sure = self.branches(0).conjuncts().iter().all(|it| known_alternatives(it).is_some());
        Term::all(conditions.iter().filter(|it| !is_idle(it) && (it.is_known() || !is_sure)).cloned())
    }

    /// What a variable or location holds.
    pub fn read(&self, place: &Term) -> Term {
        match place.kind() {
            Kind::Local(local) => self.locals.get(local).cloned().unwrap_or_else(Term::unknown),
            _ => self.writes.iter().find(|(written, _)| written == place).map_or(place, |(_, value)| value).clone(),
        }
    }

    pub(super) fn write(&mut self, place: Term, value: Term) {
        if let Kind::Local(local) = place.kind() {
            self.locals.insert(*local, value);
        } else {
            self.writes.retain(|(written, _)| *written != place);
            self.writes.push((place, value));
        }
    }

    pub(super) fn writes_since<'a>(&'a self, earlier: &'a State) -> impl Iterator<Item = &'a (Term, Term)> {
        self.writes.iter().filter(|write| !earlier.writes.contains(write))
    }

    pub(super) fn assuming(&self, condition: Term) -> State {
        let mut state = self.clone();
        state.path.push((condition, Reason::Branch));
        state
    }

    /// Where states meet, the first whose branches were taken decides.
    pub(super) fn join(states: Vec<State>, since: usize) -> Option<State> {
        states.into_iter().rev().reduce(|mut otherwise, then| {
            let condition = then.branches(since);
            for (local, value) in &then.locals {
                let joined = otherwise.locals.get(local).map_or(value.clone(), |other| condition.choose(value, other));
                otherwise.locals.insert(*local, joined);
            }
            let locations: Vec<_> = then.writes.iter().chain(&otherwise.writes).map(|(it, _)| it.clone()).collect();
            let before = otherwise.clone();
            for location in locations {
                otherwise.write(location.clone(), condition.choose(&then.read(&location), &before.read(&location)));
            }
            let only_in = |own: &State, other: &State, condition: &Term| -> Vec<Term> {
                own.facts.iter().filter(|fact| !other.facts.contains(fact)).map(|it| condition.implies(it)).collect()
            };
            otherwise.facts.retain(|fact| then.facts.contains(fact));
            otherwise.facts.extend(only_in(&then, &before, &condition));
            otherwise.facts.extend(only_in(&before, &then, &condition.not()));
            otherwise
        })
    }
}

/// The condition without those of its alternatives that no spec can say, if any is left.
fn known_alternatives(condition: &Term) -> Option<Term> {
    match condition.parts() {
        _ if condition.is_known() => Some(condition.clone()),
        (Kind::Binary(Or, _), sides) => {
            sides.iter().filter_map(known_alternatives).reduce(|all, it| all.binary(Or, &it))
        }
        _ => None,
    }
}
