//! Keeps the proposals that the verifier proves, and that break nothing which checked before.
//!
//! Methods are settled in waves, callees first. Each round writes every clause on trial, and each fault either earns a
//! precondition or costs a clause, so the rounds end. Then the whole build is checked in the same way.

use jvouch_contracts::{clauses, code_of, contract, descendants, trust};
use jvouch_semantics::model::{Class, ClassId, Code, Flags, MethodId, Span};
use jvouch_semantics::tree::{ExprKind, Owner, Part};
use jvouch_semantics::{Db, File, class, implementation, method_declarations, named_classes_in, overridden_methods};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::candidates::{Candidates, class_invariants};
use crate::declined::declined_at;
use crate::proposal::{Clause, Proposal, Role, Stage};
use crate::text::{Destination, Originals, Place, Texts};

/// Deeper callers share the last wave.
const WAVES: usize = 5;
const MOST_PRECONDITIONS: usize = 6;

/// Something that a check would report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Tells a fault that was there before from a new one, together with the code.
    pub subject: String,
    pub class: Option<ClassId>,
    pub method: Option<MethodId>,
    pub code: Code,
    pub blame: Span,
    /// The proposal and clause that it points at: see [`crate::tag_at`].
    pub clause: Option<(usize, usize)>,
}

/// The verifier, on text that can be changed.
pub trait Judge {
    type Error;

    fn db(&self) -> &dyn Db;
    /// Lets these texts stand for their files, and all others be as on disk.
    fn load(&mut self, texts: &Texts);
    /// The faults of these methods, or else of the whole build.
    fn faults(&mut self, methods: Option<&[MethodId]>) -> Result<Vec<Fault>, Self::Error>;
}

/// The code to infer specs for.
pub struct Scope {
    pub files: Vec<File>,
    /// Only these methods, and those that they call, in those files.
    pub methods: Option<Vec<MethodId>>,
}

impl Scope {
    fn reachable(&self, db: &dyn Db) -> Option<FxHashSet<MethodId>> {
        let (mut pending, mut found) = (self.methods.clone()?, FxHashSet::default());
        while let Some(id) = pending.pop() {
            if found.insert(id) {
                pending.extend(callees(db, id));
            }
        }
        Some(found)
    }
}

/// The files that change when proved specs are added. Inferring on them again adds nothing.
pub fn infer<J: Judge>(judge: &mut J, scope: &Scope, destination: &Destination) -> Result<Texts, J::Error> {
    let mut texts = Texts::new();
    loop {
        judge.load(&texts);
        let known = judge.faults(None)?.into_iter().map(|fault| (fault.subject, fault.code)).collect();
        let (originals, proposals) = (Originals::of(judge.db(), destination), propose(judge.db(), scope, destination));
        let mut search =
            Search { judge, settled: &texts, originals, proposals, known, no_preconditions: <_>::default() };
        search.run()?;
        let added = search.originals.with(&search.proposals, false);
        if added.is_empty() {
            return Ok(texts);
        }
        texts.extend(added);
    }
}

fn propose(db: &dyn Db, scope: &Scope, destination: &Destination) -> Vec<Proposal> {
    let (mut proposals, reachable) = (Vec::new(), scope.reachable(db));
    let is_wanted = |id| reachable.as_ref().is_none_or(|it| it.contains(&id));
    for &file in &scope.files {
        for declared in named_classes_in(db, file).iter().filter_map(|id| class(db, *id)) {
            let mut add = |method, anchor: Option<_>, clauses: Vec<Clause>| {
                let Some(place) = Place::of(db, declared.id, anchor) else { return };
                let declined = anchor.or(declared.anchor).map(|it| declined_at(db, it)).unwrap_or_default();
                let mut proposal = Proposal {
                    file,
                    class: declared.id,
                    method,
                    place,
                    clauses: Vec::new(),
                    stage: Stage::Off,
                    declined,
                };
                proposal.add(clauses);
                proposals.push(proposal);
            };
            if reachable.is_none() && clauses(db, declared.id).is_empty() && trust(db, declared.id, None).is_none() {
                add(None, None, class_invariants(db, declared));
            }
            for method in declared
                .methods
                .iter()
                .filter(|it| is_wanted(it.id) && !it.flags.contains(Flags::IMPLICIT) && is_open(db, declared, it.id))
            {
                if let (Some(candidates), Some(_)) = (Candidates::of(db, method.id), method.anchor) {
                    add(Some(method.id), method.anchor, candidates.promises(*destination == Destination::Source));
                }
            }
        }
    }
    proposals
}

/// Whether nobody has specified the method, and a contract for it would bind no other code.
fn is_open(db: &dyn Db, owner: &Class, id: MethodId) -> bool {
    let declared = jvouch_semantics::method(db, id);
    let can_be_overridden = !declared.is_constructor() && !declared.flags.intersects(Flags::STATIC | Flags::PRIVATE);
    let is_overridden = || descendants(db, owner.id).iter().any(|it| implementation(db, *it, id) != Some(id));
    let has_spec_statements =
        code_of(db, Owner::Method(id)).is_some_and(|it| jvouch_contracts::has_spec_statements(&it.block));
    let is_specified = contract(db, id).by_user || has_spec_statements || method_declarations(db, id).len() > 1;
    !(is_specified || trust(db, owner.id, Some(id)).is_some() || can_be_overridden && is_overridden())
}

fn callees(db: &dyn Db, id: MethodId) -> Vec<MethodId> {
    let mut called = Vec::new();
    code_of(db, Owner::Method(id)).into_iter().for_each(|code| {
        code.block.walk(&mut |part| {
            match part {
                Part::Expr(expr) if let ExprKind::Call(call) = &expr.kind => called.push(call.method),
                Part::Expr(expr) if let ExprKind::New(new) = &expr.kind => called.push(new.constructor),
                _ => {}
            }
            true
        });
    });
    called
}

struct Search<'a, J> {
    judge: &'a mut J,
    /// What earlier searches have added.
    settled: &'a Texts,
    originals: Originals,
    proposals: Vec<Proposal>,
    /// The faults that were there before.
    known: FxHashSet<(String, Code)>,
    /// The proposals whose faults must be throws, since no precondition will do.
    no_preconditions: FxHashSet<usize>,
}

impl<J: Judge> Search<'_, J> {
    fn run(&mut self) -> Result<(), J::Error> {
        for wave in self.waves() {
            wave.iter().for_each(|&index| self.proposals[index].stage = Stage::Safety);
            self.settle(wave)?;
        }
        self.check_build()?;
        // A class with an invariant is checked in full, so its invariants get their turn once its methods are settled.
        let methods = self.proposals.clone();
        self.proposals.iter_mut().filter(|it| it.method.is_none()).for_each(|it| it.stage = Stage::Full);
        while self.proposals.iter().any(|it| it.has(Role::ClassInvariant)) {
            let faults = self.new_faults()?;
            if faults.is_empty() {
                break;
            } else if !self.weaken_invariants(&faults) {
                self.proposals = methods;
                break;
            }
        }
        Ok(())
    }

    fn waves(&self) -> Vec<Vec<usize>> {
        let ids = self.proposals.iter().enumerate().filter_map(|(index, it)| Some((index, it.method?)));
        let mut waiting: Vec<_> = ids.map(|(index, id)| (index, id, callees(self.judge.db(), id))).collect();
        let mut waves = Vec::new();
        for wave in 1..=WAVES {
            let unsettled: FxHashSet<_> = waiting.iter().map(|(_, id, _)| *id).collect();
            let ready = waiting.extract_if(.., |(_, id, called)| {
                wave == WAVES || called.iter().all(|it| it == id || !unsettled.contains(it))
            });
            waves.push(ready.map(|(index, ..)| index).collect());
        }
        waves
    }

    fn faults(&mut self, methods: Option<&[MethodId]>) -> Result<Vec<Fault>, J::Error> {
        let mut texts = self.settled.clone();
        texts.extend(self.originals.with(&self.proposals, true));
        self.judge.load(&texts);
        self.judge.faults(methods)
    }

    fn new_faults(&mut self) -> Result<Vec<Fault>, J::Error> {
        let mut faults = self.faults(None)?;
        faults.retain(|fault| fault.clause.is_some() || !self.known.contains(&(fault.subject.clone(), fault.code)));
        Ok(faults)
    }

    /// Changes these proposals until each is proved or withdrawn.
    fn settle(&mut self, mut open: Vec<usize>) -> Result<(), J::Error> {
        while !open.is_empty() {
            let methods: Vec<_> = open.iter().filter_map(|&index| self.proposals[index].method).collect();
            let mut by_method = FxHashMap::<_, Vec<_>>::default();
            self.faults(Some(&methods))?
                .into_iter()
                .for_each(|fault| by_method.entry(fault.method).or_default().push(fault));
            open.retain(|&index| {
                let faults = by_method.remove(&self.proposals[index].method).unwrap_or_default();
                self.advance(index, &faults)
            });
        }
        Ok(())
    }

    /// Answers one round's faults of a proposal's own method, and says whether it needs another round.
    fn advance(&mut self, index: usize, faults: &[Fault]) -> bool {
        let proposal = &mut self.proposals[index];
        let changed = match (proposal.stage, faults.is_empty()) {
            (Stage::Off, _) => return false,
            (Stage::Safety, true) => {
                proposal.stage = Stage::Full;
                true
            }
            (Stage::Safety, false) => self.add_preconditions(index, faults) || self.allow_faults(index, faults),
            (Stage::Full, true) => {
                let exact = || proposal.clauses.iter().filter(|it| it.role == Role::Ensures && !it.is_weak);
                if exact().next().is_some() && exact().all(|it| !it.forms.is_empty()) {
                    proposal.remove(|it| it.is_weak);
                }
                let says_something =
                    |&(_, role, _): &(usize, Role, &str)| !matches!(role, Role::MayFail | Role::Pure | Role::Frame);
                if proposal.has(Role::MayFail) && !proposal.written().iter().any(says_something) {
                    proposal.stage = Stage::Off;
                }
                return false;
            }
            (Stage::Full, false) => weaken(proposal, index, faults),
        };
        if !changed {
            self.proposals[index].stage = Stage::Off;
        }
        changed
    }

    fn add_preconditions(&mut self, index: usize, faults: &[Fault]) -> bool {
        let (db, proposal) = (self.judge.db(), &mut self.proposals[index]);
        let is_about_them = |fault: &Fault| {
            fault.code == Code::Vacuous
                || fault.clause.is_some_and(|(own, _)| own == index) && fault.code != Code::Precondition
        };
        // An overrider cannot ask for more than the method that it stands in for.
        let id = proposal.method.filter(|id| overridden_methods(db, *id).is_empty());
        let candidates = id
            .filter(|_| !self.no_preconditions.contains(&index) && !faults.iter().any(is_about_them))
            .and_then(|id| Candidates::of(db, id));
        let Some(candidates) = candidates else { return false };
        // One fault at a time, since what rules out the first often rules out those after it.
        if !faults.iter().any(|fault| proposal.require(candidates.preventing(fault.code, fault.blame))) {
            return false;
        }
        proposal.clauses.iter().filter(|it| it.role == Role::Requires).count() <= MOST_PRECONDITIONS
    }

    /// Gives up the preconditions, and says instead what the method may throw.
    fn allow_faults(&mut self, index: usize, faults: &[Fault]) -> bool {
        let proposal = &mut self.proposals[index];
        if self.no_preconditions.insert(index) && proposal.remove(|it| it.role == Role::Requires) {
            return true;
        }
        let exception = |fault: &Fault| match fault.code {
            Code::Null => Some("NullPointerException"),
            Code::Bounds => Some("IndexOutOfBoundsException"),
            Code::Division => Some("ArithmeticException"),
            Code::Cast => Some("ClassCastException"),
            Code::Precondition if fault.clause.is_none() => Some("RuntimeException"),
            _ => None,
        };
        let allowing = |exception| Clause::new(Role::MayFail, [format!("signals ({exception}) true;")]);
        let (Some(mut exceptions), false) = (
            faults.iter().map(exception).collect::<Option<Vec<_>>>(),
            proposal.clauses.contains(&allowing("RuntimeException")),
        ) else {
            return false;
        };
        exceptions.sort_unstable();
        exceptions.dedup();
        if exceptions.contains(&"RuntimeException") || proposal.remove(|it| it.role == Role::MayFail) {
            exceptions = vec!["RuntimeException"];
        }
        proposal.add(exceptions.into_iter().map(allowing))
    }

    /// Takes back what makes other code fail, until the whole build has no new fault.
    fn check_build(&mut self) -> Result<(), J::Error> {
        loop {
            let faults = self.new_faults()?;
            let mut reopened = Vec::new();
            let (mut progressed, before) = (faults.is_empty(), self.proposals.clone());
            for (index, faults) in self.blame(&faults) {
                let proposal = &mut self.proposals[index];
                let is_own = faults.iter().all(|fault| fault.method == proposal.method);
                if !is_own && proposal.remove(|it| it.role == Role::Requires) {
                    self.no_preconditions.insert(index);
                    proposal.stage = Stage::Safety;
                } else if !is_own || !weaken(proposal, index, &faults) {
                    proposal.stage = Stage::Off;
                }
                progressed |= before[index].stage != Stage::Off;
                reopened.push(index);
            }
            if !progressed {
                // Nothing is known of the cause, so nothing can stay.
                self.proposals.iter_mut().for_each(|proposal| proposal.stage = Stage::Off);
            }
            if faults.is_empty() || !progressed {
                return Ok(());
            }
            self.settle(reopened)?;
        }
    }

    /// The proposals that the faults are owed to: the one that is pointed at, else the method's own, else those near it.
    fn blame(&self, faults: &[Fault]) -> std::collections::BTreeMap<usize, Vec<Fault>> {
        let matching = |test: &dyn Fn(&Proposal) -> bool| -> Vec<usize> {
            (0..self.proposals.len())
                .filter(|&it| self.proposals[it].stage != Stage::Off && test(&self.proposals[it]))
                .collect()
        };
        let mut blamed = std::collections::BTreeMap::<_, Vec<_>>::new();
        for fault in faults {
            let called = fault.method.map(|id| callees(self.judge.db(), id)).unwrap_or_default();
            let suspects: [&dyn Fn() -> Vec<usize>; 4] = [
                &|| fault.clause.map(|(index, _)| index).filter(|&it| it < self.proposals.len()).into_iter().collect(),
                &|| matching(&|it| it.method == fault.method),
                &|| matching(&|it| it.method.is_some_and(|id| called.contains(&id))),
                &|| matching(&|it| it.file == fault.blame.anchor.file()),
            ];
            for index in suspects.iter().map(|find| find()).find(|found| !found.is_empty()).unwrap_or_default() {
                blamed.entry(index).or_default().push(fault.clone());
            }
        }
        blamed
    }

    fn weaken_invariants(&mut self, faults: &[Fault]) -> bool {
        let mut changed = false;
        for (index, proposal) in self.proposals.iter_mut().enumerate().filter(|(_, it)| it.method.is_none()) {
            let is_near = |fault: &&Fault| {
                fault.clause.is_some_and(|(it, _)| it == index)
                    || fault.class.is_some_and(|it| jvouch_contracts::extends(self.judge.db(), it, proposal.class))
                    || fault.blame.anchor.file() == proposal.file
            };
            let near: Vec<_> = faults.iter().filter(is_near).cloned().collect();
            let is_pointed_at = near.iter().any(|fault| fault.clause.is_some_and(|(it, _)| it == index));
            changed |= if is_pointed_at {
                weaken(proposal, index, &near)
            } else {
                !near.is_empty() && proposal.remove(|_| true)
            };
        }
        changed
    }
}

/// Lets each clause that failed give way to its next form, and says whether any did.
fn weaken(proposal: &mut Proposal, index: usize, faults: &[Fault]) -> bool {
    let pointed_at = faults.iter().filter_map(|fault| fault.clause).filter(|(own, _)| *own == index);
    let failed: FxHashSet<_> = pointed_at.map(|(_, clause)| clause).collect();
    let clauses = proposal
        .clauses
        .iter_mut()
        .enumerate()
        .filter(|(index, it)| failed.contains(index) && !it.role.prevents_faults());
    if clauses.map(|(_, clause)| clause.give_way()).count() > 0 {
        return true;
    }
    let has = |code| faults.iter().any(|fault| fault.code == code);
    has(Code::Frame) && proposal.remove(|it| matches!(it.role, Role::Frame | Role::Pure))
        || has(Code::Termination) && proposal.remove(|it| matches!(it.role, Role::Measure | Role::LoopMeasure(_)))
        || proposal.remove(|it| it.role == Role::Signals || it.role.loop_offset().is_some())
        || proposal.remove(|it| it.role == Role::Ensures && !it.is_weak)
}
