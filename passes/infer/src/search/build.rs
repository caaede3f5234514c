//! Takes back what makes other code fail, until the whole build has no new fault.

use std::collections::{BTreeMap, BTreeSet};

use jvouch_contracts::extends;
use jvouch_effects::standing;
use jvouch_semantics::model::{Code, MethodId};

use super::trial::weaken;
use super::{Fault, Judge, Question, Search};
use crate::code::{callees, reachable};
use crate::proposal::{Proposal, Role, Stage};

/// Of a proposal and its index.
type Test<'a> = &'a dyn Fn(usize, &Proposal) -> bool;

impl<J: Judge> Search<'_, J> {
    fn new_faults(&mut self, question: Question) -> Result<Vec<Fault>, J::Error> {
        let mut faults = self.faults(question)?;
        let known = &self.known[usize::from(matches!(question, Question::Build))];
        faults.retain(|fault| fault.clause.is_some() || !known.contains(&(fault.subject.clone(), fault.code)));
        Ok(faults)
    }

    pub(super) fn check_build(&mut self, question: Question) -> Result<(), J::Error> {
        loop {
            let faults = self.new_faults(question)?;
            if faults.is_empty() {
                return Ok(());
            }
            // The other faults may be owed to what starts anew.
            if !(self.lift_demands(&faults) || self.take_back(&faults)) {
                // Nothing is known of the cause, so nothing can stay.
                self.proposals.iter_mut().for_each(|proposal| proposal.stage = Stage::Withdrawn);
                return Ok(());
            }
            self.settle()?;
        }
    }

    /// Starts anew without the preconditions that a caller does not meet, and the calls of methods that may not return.
    fn lift_demands(&mut self, faults: &[Fault]) -> bool {
        let (db, mut restarted) = (self.judge.db(), BTreeSet::new());
        for index in faults.iter().filter_map(|fault| fault.unmet(None)) {
            if self.proposals.get_mut(index).is_some_and(|it| std::mem::take(&mut it.may_require)) {
                restarted.insert(index);
            }
        }
        let is_of_reliance =
            |it: &&Fault| it.clause.is_none() && matches!(it.code, Code::Exception | Code::Termination);
        let partial = faults.iter().filter(is_of_reliance).filter_map(|fault| fault.method);
        let partial: Vec<_> = partial.filter(|id| standing(db, *id).is_relied_on && self.partial.insert(*id)).collect();
        let relies = |proposal: &Proposal| {
            let queries = proposal.clauses.iter().filter(|it| !it.forms.is_empty()).flat_map(|it| &it.queries);
            proposal.stage.is_written() && reachable(db, queries.copied().collect()).any(|id| partial.contains(&id))
        };
        restarted.extend((0..self.proposals.len()).filter(|&it| !partial.is_empty() && relies(&self.proposals[it])));
        restarted.iter().for_each(|&index| self.order.restart(index, &mut self.proposals));
        !restarted.is_empty()
    }

    fn take_back(&mut self, faults: &[Fault]) -> bool {
        let mut blamed = BTreeMap::<_, Vec<_>>::new();
        for fault in faults {
            self.suspects(fault).into_iter().for_each(|index| blamed.entry(index).or_default().push(fault.clone()));
        }
        for (&index, faults) in &blamed {
            let proposal = &mut self.proposals[index];
            let is_own = proposal.method.is_some() && faults.iter().all(|fault| fault.method == proposal.method);
            proposal.stage = if is_own && weaken(proposal, index, faults) { Stage::Full } else { Stage::Withdrawn };
        }
        !blamed.is_empty()
    }

    /// The proposals that a fault is owed to: the one that is pointed at, else the method's own, else those near it.
    fn suspects(&self, fault: &Fault) -> Vec<usize> {
        let called = fault.method.map(|id| callees(self.judge.db(), id)).unwrap_or_default();
        let tests: [Test; 4] = [
            &|index, _| fault.clause.is_some_and(|(own, _)| own == index),
            &|_, it| it.method.is_some() && it.method == fault.method,
            &|_, it| it.method.is_some_and(|id| called.contains(&id)),
            &|_, it| it.file == fault.blame.anchor.file(),
        ];
        let written = || self.proposals.iter().enumerate().filter(|(_, it)| it.stage.is_written());
        let passing = |test: Test| -> Vec<_> {
            written().filter(|(index, it)| test(*index, it)).map(|(index, _)| index).collect()
        };
        tests.into_iter().map(passing).find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// A class with an invariant is checked in full, so its invariants get their turn once all methods are settled.
    pub(super) fn try_invariants(&mut self) -> Result<(), J::Error> {
        let is_waiting = |it: &&mut Proposal| it.method.is_none() && it.stage == Stage::Waiting;
        self.proposals.iter_mut().filter(is_waiting).for_each(|it| it.stage = Stage::Settled);
        while self.proposals.iter().any(|it| it.has(Role::ClassInvariant)) {
            let faults = self.new_faults(Question::BriefBuild)?;
            if faults.is_empty() {
                break;
            } else if !self.weaken_invariants(&faults) {
                self.proposals.iter_mut().filter(|it| it.method.is_none()).for_each(|it| it.stage = Stage::Withdrawn);
            }
        }
        Ok(())
    }

    fn weaken_invariants(&mut self, faults: &[Fault]) -> bool {
        let (db, mut changed) = (self.judge.db(), false);
        let called: Vec<Vec<MethodId>> =
            faults.iter().map(|fault| fault.method.map(|id| callees(db, id)).unwrap_or_default()).collect();
        for (index, proposal) in self.proposals.iter_mut().enumerate().filter(|(_, it)| it.has(Role::ClassInvariant)) {
            let points_here = |fault: &Fault| fault.clause.is_some_and(|(it, _)| it == index);
            let is_near = |(fault, called): (&Fault, &Vec<MethodId>)| {
                fault.class.is_some_and(|it| extends(db, it, proposal.class))
                    || fault.blame.anchor.file() == proposal.file
                    || fault.code != Code::Invariant && called.iter().any(|it| it.class == proposal.class)
            };
            changed |= if faults.iter().any(points_here) {
                weaken(proposal, index, faults)
            } else {
                faults.iter().zip(&called).any(is_near) && proposal.remove(|_| true)
            };
        }
        changed
    }
}
