//! The proposals on trial, and what has to be proved again when they change.

use itertools::Itertools;
use jvouch_contracts::{as_spec, descendants, supertypes};
use jvouch_semantics::model::{ClassId, Flags, MethodId};
use jvouch_semantics::tree::{BuiltIn, Expr, SpecExpr};
use jvouch_semantics::{Db, class, method};
use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::Calls;
use super::doubts::Doubt;
use super::{Fault, Scope, Units, start};
use crate::candidates::Candidates;
use crate::code::body_of;
use crate::proposal::{Clause, ClauseId, Proposal, Role, Worth};
use crate::runs::Facts;
use crate::spec::{Sum, as_bound, has, is_quantified};
use crate::text::Destination;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    /// Under `--verify=all`, to find the errors that clauses can remove.
    Errors,
    /// The rest of the build has to meet those clauses.
    Callers,
    Promises,
}

pub(super) struct Board<'a> {
    pub scope: &'a Scope,
    pub proposals: Vec<Proposal>,
    pub calls: Calls,
    /// What has to be proved again.
    pub dirty: Units,
    /// The code with a fault that no clause mends.
    pub faulty: FxHashSet<(ClassId, Option<MethodId>)>,
    pub doubts: Vec<Doubt>,
    pub stage: Stage,
    indices: FxHashMap<(ClassId, Option<MethodId>), usize>,
    /// The clauses of each proposal when its changes were last noted.
    noted: Vec<Vec<String>>,
}

fn texts(proposal: &Proposal) -> Vec<String> {
    proposal.written().into_iter().map(|(.., text)| text.to_owned()).collect()
}

impl<'a> Board<'a> {
    pub fn new(db: &dyn Db, scope: &'a Scope) -> Board<'a> {
        let proposals = start::proposals(db, scope);
        Board {
            scope,
            calls: Calls::of(db),
            dirty: Units { methods: proposals.iter().filter_map(|it| it.method).collect(), ..Units::default() },
            faulty: FxHashSet::default(),
            doubts: Vec::new(),
            stage: Stage::Errors,
            indices: proposals.iter().enumerate().map(|(index, it)| ((it.class, it.method), index)).collect(),
            noted: vec![Vec::new(); proposals.len()],
            proposals,
        }
    }

    /// The proposal of a method, if it may still get clauses.
    pub fn of_method(&self, id: MethodId) -> Option<usize> {
        self.indices.get(&(id.class, Some(id))).copied().filter(|it| !self.proposals[*it].is_withheld)
    }

    pub fn of_class(&self, id: ClassId) -> Option<usize> {
        self.indices.get(&(id, None)).copied()
    }

    pub fn clause(&self, (proposal, index): ClauseId) -> Option<&Clause> {
        self.proposals.get(proposal)?.clauses.get(index)
    }

    /// Whether the proposal has changed since the last proof that used it.
    pub fn has_changed(&self, index: usize) -> bool {
        texts(&self.proposals[index]) != self.noted[index]
    }

    /// Takes the code that must be proved again. Code that will stay unspecified is left out under `--verify=all`,
    /// where it would be proved in full for nothing.
    pub fn take_dirty(&mut self) -> Units {
        let mut dirty = std::mem::take(&mut self.dirty);
        if self.stage == Stage::Errors {
            let has_invariants =
                |class: &ClassId| self.of_class(*class).is_some_and(|it| !self.proposals[it].written().is_empty());
            let of_classes =
                self.proposals.iter().filter(|it| dirty.classes.contains(&it.class)).filter_map(|it| it.method);
            dirty.methods.extend(of_classes);
            dirty.methods.retain(|id| self.of_method(*id).is_some());
            dirty.classes.retain(has_invariants);
        }
        self.faulty.retain(|(class, method)| !dirty.has(*class, *method));
        dirty
    }

    /// Marks the code that the changes affect, and returns whether there were any changes.
    pub fn note_changes(&mut self, db: &dyn Db) -> bool {
        while self.forget_idle() {}
        let changed = (0..self.proposals.len()).filter(|it| self.has_changed(*it)).collect_vec();
        for &index in &changed {
            let proposal = &self.proposals[index];
            self.noted[index] = texts(proposal);
            self.dirty.methods.extend(proposal.method.into_iter().flat_map(|id| self.calls.with_callers(db, id)));
            // What constructors establish is known in each method.
            if proposal.method.is_none_or(|id| method(db, id).is_constructor()) {
                self.dirty.classes.extend(descendants(db, proposal.class).iter().chain([&proposal.class]));
            }
        }
        !changed.is_empty()
    }

    /// Removes the clauses that were added to support a clause which has since been dropped or changed.
    fn forget_idle(&mut self) -> bool {
        let is_gone = |(id, forms): (ClauseId, usize)| {
            self.proposals[id.0].is_withheld || self.clause(id).is_some_and(|it| it.forms.len() != forms)
        };
        let clauses = self
            .proposals
            .iter()
            .enumerate()
            .flat_map(|(at, it)| std::iter::repeat(at).zip(it.clauses.iter().enumerate()));
        let idle = clauses.filter(|(_, (_, it))| it.is_live() && it.serves.is_some_and(is_gone));
        let idle = idle.map(|(proposal, (index, _))| (proposal, index)).collect_vec();
        idle.iter().for_each(|&(proposal, index)| self.proposals[proposal].clauses[index].forget());
        !idle.is_empty()
    }

    /// Leaves the code that still has faults unspecified, and says whether that changes a text.
    ///
    /// An invariant from recorded runs may reveal a bug, so it is tried to the end: its class is withheld only once
    /// everything else `is_settled`.
    pub fn withhold(&mut self, db: &dyn Db, is_settled: bool) -> bool {
        let is_observed =
            |class| self.of_class(class).is_some_and(|it| self.proposals[it].live().any(|it| it.stems_from_runs));
        for (class, method) in self.faulty.iter().copied().filter(|it| is_settled || !is_observed(it.0)).collect_vec() {
            self.faulty.remove(&(class, method));
            let invariants = supertypes(db, class).iter().chain([&class]).filter_map(|it| self.of_class(*it));
            for index in invariants.chain(method.and_then(|it| self.of_method(it))).collect_vec() {
                self.proposals[index].is_withheld = true;
            }
        }
        self.note_changes(db)
    }

    /// For faults whose cause is not known: withholds the proposals of the callees, else of the file, else all.
    pub fn take_back(&mut self, db: &dyn Db, faults: &[Fault]) {
        let mut suspects = FxHashSet::default();
        for fault in faults {
            let called = fault.method.into_iter().flat_map(|id| self.calls.checked_in(db, id)).collect_vec();
            let tests: [&dyn Fn(&Proposal) -> bool; 4] = [
                &|it| it.method.is_some_and(|id| called.contains(&id) || fault.method == Some(id)),
                &|it| it.method.is_none() && called.iter().any(|id| id.class == it.class),
                &|it| it.file == fault.blame.anchor.file(),
                &|_| true,
            ];
            let passing = |test: &dyn Fn(&Proposal) -> bool| {
                self.proposals.iter().positions(|it| test(it) && !it.written().is_empty()).collect_vec()
            };
            suspects.extend(tests.into_iter().map(passing).find(|it| !it.is_empty()).unwrap_or_default());
        }
        suspects.into_iter().for_each(|index| self.proposals[index].is_withheld = true);
    }

    /// Proposes postconditions for methods whose code callers cannot follow exactly, or for all methods under `--all`.
    pub fn promise(&mut self, db: &dyn Db) {
        let Scope { runs, proposes_all, destination, .. } = self.scope;
        self.stage = Stage::Promises;
        let is_wanted = |id: &MethodId| {
            *proposes_all
                || !method(db, *id).flags.contains(Flags::PRIVATE) && body_of(db, *id).is_some_and(|it| it.has_loop())
        };
        let is_public = |id| *proposes_all || method(db, id).flags.intersects(Flags::PUBLIC | Flags::PROTECTED);
        for (owner, proposals) in &self.proposals.iter_mut().filter(|it| !it.is_withheld).chunk_by(|it| it.class) {
            let Some(facts) = class(db, owner).map(|it| Facts::of(db, runs, it, *proposes_all)) else { continue };
            for (id, proposal) in proposals.filter_map(|it| Some((it.method.filter(is_wanted)?, it))) {
                let Some(candidates) = Candidates::of(db, id, *proposes_all) else { continue };
                let observed = facts
                    .postconditions(id)
                    .into_iter()
                    .map(|it| start::from_runs(&candidates.wording, Role::Ensures, it));
                let observed = observed.map(|it| Clause { worth: Worth::Bound, ..it }).collect_vec();
                let is_told = is_public(id) || !observed.is_empty();
                let guessed = if is_told { candidates.promises(*destination == Destination::Source) } else { continue };
                if *proposes_all || !observed.is_empty() || tells_of_loop(&guessed) {
                    observed.into_iter().chain(guessed).for_each(|it| _ = proposal.add(it));
                }
            }
        }
    }

    /// Drops the clauses that were proved but are redundant.
    pub fn conclude(&mut self) {
        for proposal in &mut self.proposals {
            if is_exact(&proposal.clauses) {
                proposal.remove(|it| it.worth == Worth::Bound);
            }
            // `0 <= high` follows from `0 <= low` and `low <= high`.
            let conditions = proposal.live().filter_map(|it| Some((it.role, as_bound(it.condition()?)?))).collect_vec();
            let is_known = |role, parts: &[(Expr, i128)]| {
                conditions.iter().any(|(own, it)| *own == role && it.parts == parts && it.constant >= 0)
            };
            proposal.remove(|clause| match clause.condition().and_then(as_bound) {
                Some(Sum { ref parts, constant: 0, .. }) if let [(high, -1)] = &parts[..] => {
                    let mut lows = conditions.iter().filter_map(|(_, it)| Some(&it.parts.first()?.0));
                    lows.any(|low| {
                        is_known(clause.role, &[(low.clone(), -1)])
                            && is_known(clause.role, &[(low.clone(), 1), (high.clone(), -1)])
                    })
                }
                _ => false,
            });
            let has_observed = proposal.live().any(|it| it.role == Role::Ensures && it.stems_from_runs);
            if !self.scope.proposes_all && !tells_of_loop(&proposal.clauses) {
                proposal.remove(|it| it.role.is_promise() && !has_observed);
            }
        }
    }
}

/// Whether the clauses describe the method's result exactly.
fn is_exact(clauses: &[Clause]) -> bool {
    let mut exact = clauses.iter().filter(|it| it.worth == Worth::Exact).peekable();
    exact.peek().is_some() && exact.all(Clause::is_live)
}

/// Whether the postconditions describe what a loop computes. Saying that the result is a new object does not describe
/// its contents.
fn tells_of_loop(clauses: &[Clause]) -> bool {
    let makes_object = |it: &Expr| has(it, |it| matches!(as_spec(it), Some(SpecExpr::BuiltIn(BuiltIn::Fresh, _))));
    let mut exact = clauses.iter().filter(|it| it.worth == Worth::Exact).filter_map(Clause::condition);
    is_exact(clauses) && !exact.clone().any(makes_object) || exact.any(|it| is_quantified(it) && !makes_object(it))
}
