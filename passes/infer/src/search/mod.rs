//! Keeps the proposals that the verifier proves, and that break no code which passed before.
//!
//! All proposals are tried at once. Each round proves the code that the previous round's changes affect, and each fault
//! either adds a clause or removes one. Clauses that remove errors come first, under `--verify=all`, and then those
//! that say what methods promise.

mod board;
mod calls;
mod doubts;
mod reactions;
mod remedies;
mod start;

use board::{Board, Stage};
pub use doubts::LikelyBug;
use jvouch_semantics::model::{ClassId, Code, Diagnostic, MethodId, Span};
use jvouch_semantics::{Db, File};
use rustc_hash::FxHashSet;

use crate::proposal::{ClauseId, Proposal};
use crate::runs::Runs;
use crate::text::{Destination, Originals, Texts};

/// Something that a check would report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Together with `code`, identifies the fault, so that an old one can be told from a new one.
    pub subject: String,
    /// The class whose invariants would make the code specified.
    pub class: Option<ClassId>,
    pub method: Option<MethodId>,
    pub code: Code,
    /// Whether the prover's budget ran out, perhaps on another goal.
    pub is_for_budget: bool,
    pub blame: Span,
    /// The part of a spec that is not proved.
    pub violated: Option<Span>,
    /// The clause on trial that it points at: see [`crate::tag_at`].
    pub clause: Option<ClauseId>,
    /// With a counterexample, if the question asked for it.
    pub explanation: Option<Diagnostic>,
}

/// A part of the build.
#[derive(Clone, Debug, Default)]
pub struct Units {
    pub methods: FxHashSet<MethodId>,
    /// The classes whose code and clauses are all included.
    pub classes: FxHashSet<ClassId>,
}

/// What a judge is asked to find the faults of.
#[derive(Clone, Copy, Default)]
pub struct Question<'a> {
    /// None for the whole build.
    pub units: Option<&'a Units>,
    /// Whether to use a small budget, since much of what is tried fails.
    pub is_brief: bool,
    pub explains: bool,
}

/// The verifier, on text that can be changed.
pub trait Judge {
    type Error;

    fn db(&self) -> &dyn Db;
    /// Uses these texts in place of their files. All other files are as on disk.
    fn load(&mut self, texts: &Texts);
    /// Switches between `--verify=all` and the default.
    fn verify_all(&mut self, is_on: bool);
    fn faults(&mut self, question: Question) -> Result<Vec<Fault>, Self::Error>;
}

/// What to infer.
pub struct Scope {
    pub files: Vec<File>,
    /// If set, only these methods and their callees in those files get proposals.
    pub methods: Option<Vec<MethodId>>,
    /// Whether to also propose clauses that callers already know, or that say little.
    pub proposes_all: bool,
    pub runs: Runs,
    pub destination: Destination,
}

pub struct Inferred {
    /// The files that change when the proved specs are added. Inferring on them again adds nothing.
    pub texts: Texts,
    pub likely_bugs: Vec<LikelyBug>,
}

impl Units {
    pub fn has(&self, class: ClassId, method: Option<MethodId>) -> bool {
        self.classes.contains(&class) || method.is_some_and(|it| self.methods.contains(&it))
    }

    fn is_empty(&self) -> bool {
        self.methods.is_empty() && self.classes.is_empty()
    }

    /// Adds the code in which a fault lies.
    fn add(&mut self, fault: &Fault) {
        self.methods.extend(fault.method);
        self.classes.extend(fault.class.filter(|_| fault.method.is_none()));
    }
}

pub fn infer<J: Judge>(judge: &mut J, scope: &Scope) -> Result<Inferred, J::Error> {
    let (mut texts, mut likely_bugs, mut open) = (Texts::new(), None, usize::MAX);
    judge.load(&texts);
    let mut known_to = |is_brief| {
        let faults = judge.faults(Question { is_brief, ..Question::default() })?;
        Ok(faults.into_iter().map(|fault| (fault.subject, fault.code)).collect::<FxHashSet<_>>())
    };
    let known = [known_to(false)?, known_to(true)?];
    // Each search that adds anything leaves one more method or class specified, so this loop terminates.
    loop {
        let (originals, board) = (Originals::of(judge.db(), &scope.destination), Board::new(judge.db(), scope));
        let mut search = Search { judge, settled: &texts, originals, board, known: &known };
        search.run()?;
        let found = likely_bugs.take().map_or_else(|| search.likely_bugs(), Ok)?;
        let added = search.originals.with(&search.board.proposals, false);
        if added.is_empty()
            || search.board.proposals.len() >= std::mem::replace(&mut open, search.board.proposals.len())
        {
            return Ok(Inferred { texts, likely_bugs: found });
        }
        texts.extend(added);
        likely_bugs = Some(found);
        judge.load(&texts);
    }
}

struct Search<'a, J> {
    judge: &'a mut J,
    /// What earlier searches have added.
    settled: &'a Texts,
    originals: Originals,
    board: Board<'a>,
    /// The faults that were there before, under the usual budget and under the brief one.
    known: &'a [FxHashSet<(String, Code)>; 2],
}

impl<J: Judge> Search<'_, J> {
    fn run(&mut self) -> Result<(), J::Error> {
        self.judge.verify_all(true);
        self.settle()?;
        self.judge.verify_all(false);
        self.board.stage = Stage::Callers;
        self.check_build(true)?;
        self.board.promise(self.judge.db());
        self.settle()?;
        self.board.conclude();
        self.check_build(false)
    }

    fn texts(&self, proposals: &[Proposal]) -> Texts {
        self.settled.clone().into_iter().chain(self.originals.with(proposals, true)).collect()
    }

    fn new_faults(&mut self, units: Option<&Units>, is_brief: bool) -> Result<Vec<Fault>, J::Error> {
        self.judge.load(&self.texts(&self.board.proposals));
        let (mut faults, known) =
            (self.judge.faults(Question { units, is_brief, explains: false })?, &self.known[usize::from(is_brief)]);
        faults.retain(|fault| fault.clause.is_some() || !known.contains(&(fault.subject.clone(), fault.code)));
        Ok(faults)
    }

    /// Repeats until the code that the changes affect has no fault that a clause is to blame for.
    fn settle(&mut self) -> Result<(), J::Error> {
        loop {
            self.board.withhold(self.judge.db(), false);
            if self.board.dirty.is_empty() && !self.board.withhold(self.judge.db(), true) {
                self.board.proposals.iter_mut().for_each(|it| it.is_probed = false);
                return Ok(());
            }
            let units = self.board.take_dirty();
            let faults = self.new_faults(Some(&units), true)?;
            self.board.react(self.judge.db(), &faults);
        }
    }

    /// Withdraws the clauses that make other code fail, until the whole build has no new fault.
    fn check_build(&mut self, is_brief: bool) -> Result<(), J::Error> {
        loop {
            self.board.note_changes(self.judge.db());
            self.board.dirty = Units::default();
            if self.board.proposals.iter().all(|it| it.written().is_empty()) {
                return Ok(());
            }
            let faults = self.new_faults(None, is_brief)?;
            if faults.is_empty() {
                return Ok(());
            }
            let db = self.judge.db();
            self.board.react(db, &faults);
            if !self.board.note_changes(db) && !self.board.withhold(db, true) {
                self.board.take_back(db, &faults);
            }
            self.settle()?;
        }
    }
}
