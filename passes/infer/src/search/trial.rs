//! How a method's proposal answers the faults of one round.

use itertools::Itertools;
use jvouch_semantics::model::Code;

use super::Fault;
use crate::candidates::Candidates;
use crate::proposal::{Proposal, Role, Stage};
use crate::queries::Queries;

const MOST_PRECONDITIONS: usize = 6;
const ANY_FAULT: &str = "RuntimeException";

pub(super) struct Trial<'a> {
    pub proposal: &'a mut Proposal,
    pub index: usize,
    pub queries: Queries<'a>,
    pub with_loops: bool,
}

impl Fault {
    /// The proposal whose precondition this caller does not meet.
    pub(super) fn unmet(&self, caller: Option<usize>) -> Option<usize> {
        let (index, _) = self.clause.filter(|_| self.code == Code::Precondition)?;
        (Some(index) != caller).then_some(index)
    }
}

impl Trial<'_> {
    pub fn advance(&mut self, faults: &[Fault]) {
        // A callee whose precondition cannot be met loses it when the build is checked, so the trial goes on.
        let own: Vec<_> = faults.iter().filter(|fault| fault.unmet(Some(self.index)).is_none()).cloned().collect();
        let next = match self.proposal.stage {
            Stage::Safety => self.secure(faults, &own),
            _ if own.is_empty() => Some(self.conclude()),
            _ => {
                // Those after the one that used up the budget have not been looked at.
                let examined = own.iter().take_while_inclusive(|it| !it.is_for_budget || it.clause.is_none());
                weaken(self.proposal, self.index, &examined.cloned().collect_vec()).then_some(Stage::Full)
            }
        };
        self.proposal.stage = next.unwrap_or(Stage::Failed);
    }

    fn secure(&mut self, faults: &[Fault], own: &[Fault]) -> Option<Stage> {
        let candidates = Candidates::of(self.queries, self.proposal.method?)?;
        if own.iter().any(|fault| fault.code == Code::Vacuous) {
            return self.require_nothing();
        }
        let is_about_a_clause = |fault: &&Fault| fault.code != Code::Precondition;
        let of_clauses: Vec<_> = own.iter().filter(is_about_a_clause).cloned().collect();
        if give_way(self.proposal, self.index, &of_clauses, |_| true) || self.add_preconditions(&candidates, faults) {
            return Some(Stage::Safety);
        }
        if own.iter().any(|fault| fault.unmet(None).is_some()) {
            return self.require_nothing();
        }
        if !own.is_empty() {
            return self.allow(&candidates, own).then_some(Stage::Safety);
        }
        self.proposal.add(candidates.promises(self.with_loops));
        Some(Stage::Full)
    }

    /// For preconditions that contradict each other, or that the method's calls of itself do not meet.
    fn require_nothing(&mut self) -> Option<Stage> {
        self.proposal.clauses.clear();
        std::mem::take(&mut self.proposal.may_require).then_some(Stage::Safety)
    }

    fn add_preconditions(&mut self, candidates: &Candidates, faults: &[Fault]) -> bool {
        let written = self.proposal.clauses.iter().filter(|it| it.role == Role::Requires && !it.forms.is_empty());
        if !self.proposal.may_require || written.count() >= MOST_PRECONDITIONS {
            return false;
        }
        let preventing = |is_of_null| {
            let faults = faults.iter().filter(|fault| (fault.code == Code::Null) == is_of_null);
            candidates.preventing(&faults.map(|fault| (fault.code, fault.blame)).collect_vec()).into_iter()
        };
        // Beyond null, one at a time, since what rules out the first fault often rules out others.
        preventing(true)
            .unique_by(|it| it.subject.clone())
            .fold(false, |changed, it| self.proposal.insist(it) | changed)
            || preventing(false).any(|clause| self.proposal.insist(clause))
    }

    /// Says what the method may throw where no precondition has ruled a fault out.
    fn allow(&mut self, candidates: &Candidates, faults: &[Fault]) -> bool {
        let named = faults.iter().map(|fault| candidates.exception_at(fault.code, fault.blame));
        let Some(named) = named.collect::<Option<Vec<_>>>() else { return false };
        let is_in_vain =
            |name: &String| name == ANY_FAULT || self.proposal.clauses.iter().any(|it| it.subject == *name);
        if named.iter().any(is_in_vain) {
            self.proposal.remove(|it| it.role == Role::MayFail && it.subject != ANY_FAULT);
            return self.proposal.add([candidates.allowing(ANY_FAULT, &[])]);
        }
        let allowing = |exception: &String| {
            let own = faults.iter().zip(&named).filter(|(_, name)| *name == exception);
            candidates.allowing(exception, &own.map(|(fault, _)| (fault.code, fault.blame)).collect_vec())
        };
        self.proposal.add(named.iter().sorted().dedup().map(allowing))
    }

    fn conclude(&mut self) -> Stage {
        let exact = || self.proposal.clauses.iter().filter(|it| it.role == Role::Ensures && !it.is_weak);
        if exact().next().is_some() && exact().all(|it| !it.forms.is_empty()) {
            self.proposal.remove(|it| it.is_weak);
        }
        let says_something =
            |&(_, role, _): &(usize, Role, &str)| !matches!(role, Role::MayFail | Role::Pure | Role::Frame);
        let is_idle = self.proposal.has(Role::MayFail) && !self.proposal.written().iter().any(says_something);
        if is_idle { Stage::Failed } else { Stage::Settled }
    }
}

/// Lets each of these clauses that a fault points at take its next form, and says whether any did.
fn give_way(proposal: &mut Proposal, index: usize, faults: &[Fault], may_change: impl Fn(Role) -> bool) -> bool {
    let clauses = proposal.clauses.iter_mut().enumerate().filter(|(_, it)| may_change(it.role));
    let failed = clauses.filter(|(clause, _)| faults.iter().any(|fault| fault.clause == Some((index, *clause))));
    failed.fold(false, |changed, (_, clause)| clause.give_way() | changed)
}

/// Gives up as little as may end these faults, and says whether anything was left to give up.
pub(super) fn weaken(proposal: &mut Proposal, index: usize, faults: &[Fault]) -> bool {
    let has = |code| faults.iter().any(|fault| fault.code == code);
    give_way(proposal, index, faults, |role| role != Role::Requires)
        || has(Code::Frame) && proposal.remove(|it| matches!(it.role, Role::Frame | Role::Pure))
        || has(Code::Termination) && proposal.remove(|it| matches!(it.role, Role::Measure | Role::LoopMeasure(_)))
        || proposal.remove(|it| it.role == Role::Signals || it.role.loop_index().is_some())
        || proposal.remove(|it| it.role == Role::Ensures && !it.is_weak)
}
