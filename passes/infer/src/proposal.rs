//! The clauses that are proposed for one method or class.

use jvouch_semantics::File;
use jvouch_semantics::model::{ClassId, MethodId};

/// In the order in which they are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Requires,
    Measure,
    Frame,
    Ensures,
    /// Says when the code's own `throw` runs.
    Signals,
    /// Lets a fault be a throw, where no precondition rules it out.
    MayFail,
    Pure,
    /// Of the loop with this index in the method.
    LoopInvariant(usize),
    LoopMeasure(usize),
    ClassInvariant,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Clause {
    pub role: Role,
    /// The text in use, then what to try if it is not proved. A clause with none has been given up.
    pub forms: Vec<String>,
    /// A mere bound on the result, which is the last to be given up.
    pub is_weak: bool,
    /// What it is about, whichever form it has come to.
    pub subject: String,
    /// The methods of the sources that it calls.
    pub queries: Vec<MethodId>,
}

#[derive(Clone, Debug)]
pub(crate) struct Proposal {
    pub file: File,
    pub class: ClassId,
    /// None for the invariants of the class.
    pub method: Option<MethodId>,
    pub place: crate::text::Place,
    pub clauses: Vec<Clause>,
    pub stage: Stage,
    /// The clauses that the user has turned down.
    pub declined: Vec<String>,
    /// False once a caller has failed to prove a precondition.
    pub may_require: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// Its callees are not settled yet.
    Waiting,
    /// Only what rules out faults is written, until the method has none.
    Safety,
    Full,
    /// Proved, given its callees' contracts.
    Settled,
    /// Nothing worth writing was proved. It is tried again if a callee changes.
    Failed,
    /// It made other code fail.
    Withdrawn,
}

impl Role {
    pub fn prevents_faults(self) -> bool {
        matches!(self, Role::Requires | Role::MayFail)
    }

    pub fn loop_index(self) -> Option<usize> {
        if let Role::LoopInvariant(index) | Role::LoopMeasure(index) = self { Some(index) } else { None }
    }
}

impl Stage {
    pub fn is_on_trial(self) -> bool {
        matches!(self, Stage::Safety | Stage::Full)
    }

    pub fn is_written(self) -> bool {
        self.is_on_trial() || self == Stage::Settled
    }
}

impl Clause {
    pub fn new(role: Role, forms: impl IntoIterator<Item = String>) -> Clause {
        let forms: Vec<_> = itertools::Itertools::unique(forms.into_iter()).collect();
        Clause { role, subject: forms.first().cloned().unwrap_or_default(), forms, is_weak: false, queries: Vec::new() }
    }

    /// Says whether it had a form to give up.
    pub fn give_way(&mut self) -> bool {
        self.forms.drain(..self.forms.len().min(1)).count() > 0
    }
}

impl Proposal {
    /// The clauses to write, each with its index.
    pub fn written(&self) -> Vec<(usize, Role, &str)> {
        let is_on = |clause: &Clause| match self.stage {
            Stage::Waiting | Stage::Failed | Stage::Withdrawn => false,
            Stage::Safety => clause.role.prevents_faults(),
            Stage::Full | Stage::Settled => true,
        };
        let on = self.clauses.iter().enumerate().filter(|(_, clause)| is_on(clause));
        let mut written: Vec<_> =
            on.filter_map(|(index, it)| Some((index, it.role, it.forms.first()?.as_str()))).collect();
        written.sort_by_key(|&(_, role, _)| role);
        if written.is_empty() && self.stage == Stage::Safety {
            // Any clause makes the verifier look for faults.
            written.push((usize::MAX, Role::Requires, "requires true;"));
        }
        written
    }

    /// Adds the clauses that it has not had, less those declined in any form, and says whether it can write any of them.
    pub fn add(&mut self, clauses: impl IntoIterator<Item = Clause>) -> bool {
        let before = self.clauses.len();
        for mut clause in clauses {
            if clause.forms.iter().any(|form| self.declined.contains(form)) {
                clause.forms.clear();
            }
            if !self.clauses.iter().any(|own| own.subject == clause.subject) {
                self.clauses.push(clause);
            }
        }
        self.clauses[before..].iter().any(|clause| !clause.forms.is_empty())
    }

    /// Adds a clause against a fault. If it is there already it has not been enough, so it takes its next form.
    pub fn insist(&mut self, clause: Clause) -> bool {
        match self.clauses.iter_mut().find(|own| own.subject == clause.subject) {
            Some(own) => own.give_way(),
            None => self.add([clause]),
        }
    }

    /// Gives up the clauses that pass the test, and says whether there were any.
    pub fn remove(&mut self, unwanted: impl Fn(&Clause) -> bool) -> bool {
        let clauses = self.clauses.iter_mut().filter(|clause| !clause.forms.is_empty() && unwanted(clause));
        clauses.fold(false, |_, clause| {
            clause.forms.clear();
            true
        })
    }

    pub fn has(&self, role: Role) -> bool {
        self.written().iter().any(|&(_, written, _)| written == role)
    }
}
