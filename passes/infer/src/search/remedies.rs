//! The clauses that are added to remove a fault.

use itertools::Itertools;
use jvouch_contracts::is_this;
use jvouch_runtime::recording::Site;
use jvouch_semantics::model::{ClassId, Code, Flags, MethodId};
use jvouch_semantics::tree::{BinaryOp, Expr, ExprKind};
use jvouch_semantics::{Db, class, method};

use super::Fault;
use super::board::Board;
use crate::candidates::{Candidates, Remedy, Wording, is_of_final_fields};
use crate::proposal::{Clause, Role};
use crate::runs::Evidence;
use crate::spec::*;

impl Board<'_> {
    fn invariants(&self, class: ClassId, with_withheld: bool) -> Expr {
        let proposal = self.of_class(class).map(|it| &self.proposals[it]).filter(|it| with_withheld || !it.is_withheld);
        all(proposal.into_iter().flat_map(|it| it.live()).filter_map(Clause::condition).cloned())
    }

    /// Says whether anything was added or weakened.
    pub fn add_preconditions(&mut self, db: &dyn Db, own: usize, candidates: &Candidates, faults: &[&Fault]) -> bool {
        let Some(id) = self.proposals[own].method else { return false };
        let (invariants, mut insisted, mut changed) = (self.invariants(id.class, false), Vec::new(), false);
        for fault in faults.iter().filter(|it| it.clause.is_none_or(|(index, _)| index != own)) {
            let violated = self.violated(fault).cloned();
            let serves = fault.clause.zip(violated.as_ref().map(|it| it.forms.len()));
            let stems_from_runs = violated.as_ref().is_some_and(|it| it.stems_from_runs);
            if fault.code == Code::Invariant {
                let condition = violated.as_ref().and_then(Clause::condition).filter(|_| stems_from_runs);
                for clause in condition.map(|it| self.keeping(db, id, candidates, it)).unwrap_or_default() {
                    changed |= self.proposals[own].add(Clause { serves, ..clause });
                }
                continue;
            }
            for Remedy { need, is_guarded, precondition } in candidates.remedies(fault, faults, &invariants) {
                let evidence = self.scope.runs.evidence(db, Site::Entry(id), &need);
                let observations = evidence.observations();
                if is_of_final_fields(db, &need) && !stems_from_runs && self.establish(db, id.class, &need) {
                    changed = true;
                } else if (observations.is_some() || !stems_from_runs && (is_guarded || evidence == Evidence::None))
                    && !self.is_internal(db, id, &need)
                {
                    insisted.push(Clause { observations, stems_from_runs, serves, ..precondition });
                }
            }
        }
        let insisted = insisted.into_iter().sorted_by_key(|it| it.serves.is_some()).unique_by(|it| it.subject.clone());
        insisted.fold(changed, |changed, it| self.proposals[own].insist(it) | changed)
    }

    /// Whether a condition is internal to the class, so that callers could do nothing to establish it.
    fn is_internal(&self, db: &dyn Db, id: MethodId, need: &Expr) -> bool {
        let is_open = self.scope.proposes_all || method(db, id).flags.contains(Flags::PRIVATE);
        let is_always_set = |it: &Expr| as_set(it).is_some() && is_of_final_fields(db, it);
        let is_invariant = |it: &Expr| has(it, is_this) && entails(&self.invariants(id.class, true), it);
        !is_open && conjuncts(need).iter().all(|it| is_always_set(it) || is_invariant(it))
    }

    /// The preconditions that are needed to preserve an observed invariant, if they also held in the runs.
    fn keeping(&self, db: &dyn Db, id: MethodId, candidates: &Candidates, invariant: &Expr) -> Vec<Clause> {
        let invariants = self.invariants(id.class, false);
        let held = |it: &Expr| self.scope.runs.evidence(db, Site::Entry(id), it).observations();
        let sign = |it: &Expr| Some(binary(BinaryOp::LessOrEqual, &number(0), it)).filter(|it| held(it).is_some());
        let (mut needs, mut signs) = (Vec::new(), Vec::new());
        for need in candidates.needs_to_keep(invariant, &invariants) {
            let mut is_needed = held(&need).is_some();
            // `balance -= amount` needs `amount >= 0`, against overflow and to stay below any upper bound.
            if let Some(mut bound) = as_bound(&need).filter(|it| it.parts.len() > 1 && has(&need, is_this)) {
                let sign = |it: &Expr| sign(it).filter(|_| matches!(it.kind, ExprKind::Local(_)));
                signs.extend(bound.parts.iter().filter_map(|(it, _)| sign(it)));
                bound.parts.retain(|(it, factor)| *factor > 0 || sign(it).is_none());
                is_needed &= !entails(&invariants, &binary(BinaryOp::LessOrEqual, &bound.expr(), &number(0)));
            }
            needs.extend(is_needed.then_some(need));
        }
        let clause = |condition: Expr| Clause {
            rank: if as_set(&condition).is_some() { 0 } else { usize::MAX },
            observations: held(&condition),
            stems_from_runs: true,
            ..candidates.wording.plain(Role::Requires, &[condition])
        };
        [clause(all(signs.into_iter().unique().chain(needs)))].into_iter().filter(Clause::is_live).collect()
    }

    /// Adds preconditions to the constructors so that they establish a condition on final fields. If that is not
    /// enough, makes it an invariant.
    fn establish(&mut self, db: &dyn Db, owner: ClassId, need: &Expr) -> bool {
        let constructors = class(db, owner).into_iter().flat_map(|it| &it.methods).filter(|it| it.is_constructor());
        let open = constructors.filter_map(|it| Some((it.id, self.of_method(it.id)?))).collect_vec();
        for &(id, index) in &open {
            let Some(candidates) = Candidates::of(db, id, self.scope.proposes_all) else { continue };
            for need in candidates.needs_to_keep(need, &truth(true)) {
                let evidence = self.scope.runs.evidence(db, Site::Entry(id), &need);
                let (rank, observations) = (usize::from(as_set(&need).is_none()), evidence.observations());
                if evidence != Evidence::Failed {
                    self.proposals[index].add(Clause {
                        rank,
                        observations,
                        ..candidates.wording.plain(Role::Requires, &[need])
                    });
                }
            }
        }
        let invariant = Wording::of_class(db, owner, self.scope.proposes_all)
            .plain(Role::ClassInvariant, std::slice::from_ref(need));
        let of_class = self.of_class(owner).filter(|it| !self.proposals[*it].is_withheld);
        open.iter().map(|(_, index)| *index).chain(of_class).any(|it| self.has_changed(it))
            || of_class.is_some_and(|it| self.proposals[it].add(invariant))
    }

    /// Says when the method throws, where no precondition has ruled its faults out.
    pub fn allow(&mut self, db: &dyn Db, own: usize, candidates: &Candidates, faults: &[&Fault]) -> bool {
        let Some(id) = self.proposals[own].method else { return false };
        let mut needs = faults.iter().flat_map(|it| candidates.remedies(it, faults, &truth(true)));
        if needs.any(|it| self.is_internal(db, id, &it.need)) {
            return false;
        }
        let allowances = candidates.allowances(faults).unwrap_or_default();
        allowances.into_iter().fold(false, |changed, it| self.proposals[own].add(it) | changed)
    }
}
