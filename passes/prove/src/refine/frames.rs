//! Frame lemmas, which relate the values of a defined function in the different heap states that it is applied to.

use jvouch_wp::{Function, Id, Sort};
use rustc_hash::FxHashSet;

use super::{Binding, Breadth, Origin, Round};
use crate::Obstacle;

#[derive(Default)]
pub(super) struct Frames {
    /// The states that each function is applied to, each with whether a quantifier's trigger waits for applications in
    /// it.
    states: Vec<(Function, Binding, bool)>,
    applications: Vec<(Id, Origin)>,
    /// Pairs of an application and a state, by their indices.
    related: FxHashSet<(usize, usize)>,
}

impl Round<'_> {
    /// Records an application of a function. It has an `origin` if it is a relevant term, and none if it is a trigger.
    pub(super) fn note_application(&mut self, term: Id, origin: Option<Origin>) {
        let Some(defined) = self.terms.head(term).and_then(|it| self.library.definitions.get(&it)) else { return };
        let (state, parameters) = self.terms.operands(term).split_at(defined.state_count);
        if origin.is_some() {
            self.findings.depths.extend(parameters.iter().filter(|it| self.terms.sort(**it) == Sort::INT));
        }
        if defined.frame.is_none() || state.is_empty() || !state.iter().all(|it| self.terms.is_closed(*it)) {
            return;
        }
        match self.frames.states.iter_mut().find(|it| it.0 == defined.function && it.1[..] == *state) {
            Some(known) => known.2 |= origin.is_none(),
            None => self.frames.states.push((defined.function, state.into(), origin.is_none())),
        }
        self.frames.applications.extend(origin.map(|origin| (term, origin)));
    }

    pub(super) fn relate_states(&mut self) {
        let (applications, states) = (self.frames.applications.len(), self.frames.states.len());
        for pair in (0..applications).flat_map(|application| (0..states).map(move |state| (application, state))) {
            let is_own = self.terms.head(self.frames.applications[pair.0].0) == Some(self.frames.states[pair.1].0);
            if is_own && !self.frames.related.contains(&pair) && self.relate(pair.0, pair.1) {
                self.frames.related.insert(pair);
            }
        }
    }

    /// Applies the frame law to an application and another state. Returns false if the pair is postponed.
    fn relate(&mut self, application: usize, state: usize) -> bool {
        let ((term, origin), (function, other, is_awaited)) =
            (self.frames.applications[application], self.frames.states[state].clone());
        let Some((variables, law)) = self.library.definitions[&function].frame.clone() else { return true };
        let arguments = self.terms.children(term);
        let (own, parameters) = arguments.split_at(other.len());
        if *own == other[..] {
            return true;
        }
        let classes = other.iter().chain(parameters).map(|it| self.role_of(*it)).collect();
        let counterpart = self.congruent.get(&(function, classes)).copied();
        // An application that does not occur yet can take whatever value the frame requires, so it is seldom worth
        // creating.
        let may_create = (is_awaited && self.model.is_real) || self.reach.breadth == Breadth::Edges;
        let is_worthwhile = counterpart.is_some() || (may_create && self.has_fuel(law, origin, 1));
        if self.reach.breadth == Breadth::Values && counterpart.is_some_and(|it| self.role_of(it) == self.role_of(term))
        {
            return true;
        }
        if !is_worthwhile {
            return false;
        }
        if self.is_full() {
            self.doubt(Obstacle::Recursion);
            return true;
        }
        let origin = self.step(law, origin);
        // The law describes what the function reads in its first state. That is usually known for the earlier state, so
        // that goes first.
        let orders = [[own, parameters, &other], [&other, parameters, own]];
        let is_earlier = own.iter().max() < other.iter().max();
        for (order, is_forward) in orders.into_iter().zip([is_earlier, !is_earlier]) {
            if is_forward || self.reach.breadth >= Breadth::Edges || own.iter().max() == other.iter().max() {
                let instance = self.instance(law, &variables, order.concat().into());
                self.conclude(Id::TRUE, instance, origin, Obstacle::Recursion);
            }
        }
        true
    }
}
