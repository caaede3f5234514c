//! How the proposals answer the faults of one round.

use itertools::Itertools;
use jvouch_semantics::Db;
use jvouch_semantics::model::{Code, MethodId};
use rustc_hash::FxHashSet;

use super::Fault;
use super::board::{Board, Stage};
use crate::candidates::Candidates;
use crate::proposal::{Clause, Role};

/// How many calls deep the cause of a fault is looked for.
const DEEPEST_CAUSE: usize = 4;

impl Board<'_> {
    pub fn react(&mut self, db: &dyn Db, faults: &[Fault]) {
        let unsettled: FxHashSet<_> =
            faults.iter().filter(|it| self.is_of_own_promise(it)).filter_map(|it| it.method).collect();
        let mut refuting = Vec::new();
        for faults in faults.chunk_by(|one, other| (&one.subject, one.method) == (&other.subject, other.method)) {
            // The faults after the clause that used up the budget have not really been examined.
            let examined =
                faults.iter().take_while_inclusive(|it| !it.is_for_budget || it.clause.is_none()).collect_vec();
            let mut callees = faults[0].method.into_iter().flat_map(|id| self.calls.lower_callees(id));
            let waits = callees.any(|it| unsettled.contains(&it));
            drop(callees);
            if waits || self.answer(db, &examined, &mut refuting) {
                self.dirty.add(&faults[0]);
            } else if let Some(class) = faults[0].class {
                self.faulty.insert((class, faults[0].method));
            }
        }
        for (id, faults) in refuting
            .into_iter()
            .filter_map(|it| Some((it.clause?, it)))
            .into_group_map()
            .into_iter()
            .sorted_by_key(|it| it.0)
        {
            self.note_doubt(id, &faults);
            let proposal = &mut self.proposals[id.0];
            proposal.clauses[id.1].give_way();
            // Without the precondition, the fault that it ruled out may need another clause, so check the method again.
            proposal.is_probed |= self.stage == Stage::Callers && proposal.clauses[id.1].role == Role::Requires;
        }
    }

    /// The clause on trial that a fault points at.
    pub fn violated(&self, fault: &Fault) -> Option<&Clause> {
        self.clause(fault.clause?)
    }

    fn is_of_own_promise(&self, fault: &Fault) -> bool {
        let is_own = fault
            .clause
            .is_some_and(|(index, _)| self.proposals.get(index).is_some_and(|it| it.method == fault.method));
        is_own && self.violated(fault).is_some_and(|it| it.role.is_promise())
    }

    /// Reacts to the faults of one unit, either by changing a proposal or by adding to `refuting` the faults whose
    /// clauses must be dropped. Returns false if nothing helps.
    fn answer<'f>(&mut self, db: &dyn Db, faults: &[&'f Fault], refuting: &mut Vec<&'f Fault>) -> bool {
        let (method, own) = (faults[0].method, faults[0].method.and_then(|it| self.of_method(it)));
        let (of_clauses, plain): (Vec<&Fault>, Vec<&Fault>) = faults.iter().partition(|it| self.violated(it).is_some());
        let is_ill_formed =
            |it: &&&Fault| matches!(it.code, Code::Spec | Code::Undefined | Code::Unsupported | Code::Vacuous);
        let of_promises = of_clauses.iter().filter(|it| self.is_of_own_promise(it)).collect_vec();
        if of_clauses.iter().any(|it| is_ill_formed(&it)) {
            refuting.extend(of_clauses.iter().filter(is_ill_formed));
            return true;
        } else if !of_promises.is_empty() {
            if !own.is_some_and(|it| self.wake_loop_clauses(it)) {
                refuting.extend(of_promises);
            }
            return true;
        } else if self.stage == Stage::Promises && method.is_some_and(|it| self.retract_promises(it, faults)) {
            return true;
        }
        let is_vacuous = plain.iter().any(|it| it.code == Code::Vacuous);
        if is_vacuous && own.is_some_and(|it| self.proposals[it].remove(|it| it.role == Role::Requires)) {
            return true;
        }
        // More rounds on code that is too hard for the prover would cost the most, and seldom end well.
        let own = own.filter(|_| !plain.iter().any(|it| it.is_for_budget));
        let candidates =
            method.filter(|_| own.is_some()).and_then(|id| Candidates::of(db, id, self.scope.proposes_all));
        let open = own.zip(candidates.as_ref());
        if open.is_some_and(|(own, candidates)| self.add_preconditions(db, own, candidates, faults)) {
            return true;
        }
        refuting.extend(&of_clauses);
        !of_clauses.is_empty() || open.is_some_and(|(own, candidates)| self.allow(db, own, candidates, &plain))
    }

    fn wake_loop_clauses(&mut self, index: usize) -> bool {
        let dormant = self.proposals[index].clauses.iter_mut().filter(|it| it.is_dormant && it.is_live());
        dormant.map(|it| it.is_dormant = false).count() > 0
    }

    /// Withdraws the promises that caused the faults. The build had none before them, so one is to blame: an `ensures`
    /// makes callers use the contract instead of the body.
    fn retract_promises(&mut self, id: MethodId, faults: &[&Fault]) -> bool {
        let (own, has) = (self.of_method(id), |code| faults.iter().any(|it| it.code == code));
        let is_blamed = |it: &Clause| match it.role {
            Role::Frame | Role::Pure => has(Code::Frame),
            Role::Measure | Role::LoopMeasure(_) => has(Code::Termination),
            Role::Signals => has(Code::Exception),
            _ => false,
        };
        if own.is_some_and(|it| self.proposals[it].remove(is_blamed)) {
            return true;
        }
        let mut called = vec![id];
        for _ in 0..DEEPEST_CAUSE {
            called = called.iter().flat_map(|it| self.calls.callees(*it)).unique().collect();
            let hides = |index: &usize| {
                self.proposals[*index].live().any(|it| it.role == Role::Ensures) || self.has_changed(*index)
            };
            let suspects = called.iter().filter_map(|it| self.of_method(*it)).filter(hides).collect_vec();
            // If one of the callees has just changed, that may have fixed the fault, so wait for the next round.
            if !suspects.iter().any(|it| self.has_changed(*it)) {
                suspects.iter().for_each(|index| _ = self.proposals[*index].remove(|it| it.role.is_promise()));
            }
            if !suspects.is_empty() {
                return true;
            }
        }
        own.is_some_and(|it| self.proposals[it].remove(|it| it.role.is_promise()))
    }
}
