//! Keeps the proposals that the verifier proves, and that break nothing which checked before.
//!
//! A method's trial starts once its callees are settled. Each round writes every clause on trial, and each fault either
//! earns a precondition or costs a clause, so the rounds end. Then the whole build is checked in the same way.

mod build;
mod order;
mod trial;

use jvouch_contracts::{clauses, code_of, contract, descendants, trust};
use jvouch_semantics::model::{Class, ClassId, Code, Flags, MethodId, Span};
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{Db, File, class, implementation, method_declarations, named_classes_in, overridden_methods};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::candidates::class_invariants;
use crate::code::{loops, reachable};
use crate::declined::declined_at;
use crate::proposal::{Clause, Proposal, Stage};
use crate::queries::Queries;
use crate::text::{Destination, Originals, Place, Texts};
use order::Order;
use trial::Trial;

/// Something that a check would report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Tells a fault that was there before from a new one, together with the code.
    pub subject: String,
    pub class: Option<ClassId>,
    pub method: Option<MethodId>,
    pub code: Code,
    /// Whether the prover's budget ran out, perhaps on another goal.
    pub is_for_budget: bool,
    pub blame: Span,
    /// The proposal and clause that it points at: see [`crate::tag_at`].
    pub clause: Option<(usize, usize)>,
}

/// What a judge is asked to find the faults of.
#[derive(Clone, Copy)]
pub enum Question<'a> {
    /// These methods, with a brief budget: most of what is tried fails.
    Trial(&'a [MethodId]),
    /// The whole build, with the same budget.
    BriefBuild,
    /// The whole build, as `check` would.
    Build,
}

/// The verifier, on text that can be changed.
pub trait Judge {
    type Error;

    fn db(&self) -> &dyn Db;
    /// Lets these texts stand for their files, and all others be as on disk.
    fn load(&mut self, texts: &Texts);
    fn faults(&mut self, question: Question) -> Result<Vec<Fault>, Self::Error>;
}

/// The code to infer specs for.
pub struct Scope {
    pub files: Vec<File>,
    /// Only these methods, and those that they call, in those files.
    pub methods: Option<Vec<MethodId>>,
}

/// The files that change when proved specs are added. Inferring on them again adds nothing.
pub fn infer<J: Judge>(judge: &mut J, scope: &Scope, destination: &Destination) -> Result<Texts, J::Error> {
    let (mut texts, mut open) = (Texts::new(), usize::MAX);
    loop {
        judge.load(&texts);
        let mut search = Search::new(judge, scope, destination, &texts)?;
        // Whatever is added closes a method or a class, which is why the searches end.
        if search.proposals.len() >= std::mem::replace(&mut open, search.proposals.len()) {
            return Ok(texts);
        }
        search.run()?;
        let added = search.originals.with(&search.proposals, false);
        if added.is_empty() {
            return Ok(texts);
        }
        texts.extend(added);
    }
}

fn propose(db: &dyn Db, scope: &Scope) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    let wanted: Option<FxHashSet<_>> = scope.methods.clone().map(|methods| reachable(db, methods).collect());
    let is_wanted = |id| wanted.as_ref().is_none_or(|it| it.contains(&id));
    for &file in &scope.files {
        for declared in named_classes_in(db, file).iter().filter_map(|id| class(db, *id)) {
            let mut add = |method: Option<MethodId>, anchor: Option<_>, clauses: Vec<Clause>| {
                let loops = method.map(|id| loops(db, id)).unwrap_or_default();
                let Some(place) = Place::of(db, declared.id, anchor, &loops) else { return };
                let declined = anchor.or(declared.anchor).map(|it| declined_at(db, it)).unwrap_or_default();
                let mut proposal = Proposal {
                    file,
                    class: declared.id,
                    method,
                    place,
                    clauses: Vec::new(),
                    stage: Stage::Waiting,
                    declined,
                    // An overrider cannot ask for more than the method that it stands in for.
                    may_require: method.is_some_and(|id| overridden_methods(db, id).is_empty()),
                };
                proposal.add(clauses);
                proposals.push(proposal);
            };
            if wanted.is_none() && clauses(db, declared.id).is_empty() && trust(db, declared.id, None).is_none() {
                add(None, None, class_invariants(db, declared));
            }
            for method in declared
                .methods
                .iter()
                .filter(|it| is_wanted(it.id) && !it.flags.contains(Flags::IMPLICIT) && is_open(db, declared, it.id))
            {
                if method.anchor.is_some() && code_of(db, Owner::Method(method.id)).is_some() {
                    add(Some(method.id), method.anchor, Vec::new());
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

struct Search<'a, J> {
    judge: &'a mut J,
    /// What earlier searches have added.
    settled: &'a Texts,
    originals: Originals,
    proposals: Vec<Proposal>,
    order: Order,
    /// The faults that were there before, under the brief budget and under the usual one.
    known: [FxHashSet<(String, Code)>; 2],
    /// The methods that no proposal may call.
    partial: FxHashSet<MethodId>,
}

impl<'a, J: Judge> Search<'a, J> {
    fn new(judge: &'a mut J, scope: &Scope, destination: &Destination, settled: &'a Texts) -> Result<Self, J::Error> {
        let mut known_to = |question| {
            Ok(judge.faults(question)?.into_iter().map(|fault| (fault.subject, fault.code)).collect::<FxHashSet<_>>())
        };
        let known = [known_to(Question::BriefBuild)?, known_to(Question::Build)?];
        let (originals, proposals) = (Originals::of(judge.db(), destination), propose(judge.db(), scope));
        let order = Order::of(judge.db(), &proposals);
        Ok(Search { judge, settled, originals, proposals, order, known, partial: FxHashSet::default() })
    }

    fn run(&mut self) -> Result<(), J::Error> {
        self.settle()?;
        self.check_build(Question::BriefBuild)?;
        self.try_invariants()?;
        self.check_build(Question::Build)
    }

    fn faults(&mut self, question: Question) -> Result<Vec<Fault>, J::Error> {
        let mut texts = self.settled.clone();
        texts.extend(self.originals.with(&self.proposals, true));
        self.judge.load(&texts);
        self.judge.faults(question)
    }

    /// Changes the proposals of methods until each is proved or has failed.
    fn settle(&mut self) -> Result<(), J::Error> {
        loop {
            self.order.start_ready(&mut self.proposals);
            let on_trial = |it: &Proposal| it.method.filter(|_| it.stage.is_on_trial());
            let methods: Vec<_> = self.proposals.iter().filter_map(on_trial).collect();
            if methods.is_empty() {
                return Ok(());
            }
            let mut by_method = FxHashMap::<_, Vec<_>>::default();
            for fault in self.faults(Question::Trial(&methods))? {
                by_method.entry(fault.method).or_default().push(fault);
            }
            let queries = Queries { db: self.judge.db(), partial: &self.partial };
            let with_loops = self.originals.destination == Destination::Source;
            for (index, proposal) in self.proposals.iter_mut().enumerate().filter(|(_, it)| on_trial(it).is_some()) {
                let faults = by_method.remove(&proposal.method).unwrap_or_default();
                Trial { proposal, index, queries, with_loops }.advance(&faults);
            }
        }
    }
}
