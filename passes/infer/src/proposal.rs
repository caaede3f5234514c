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
    /// Of the loop at this offset in the file.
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// Its turn has not come, or it has been withdrawn.
    Off,
    /// Only what rules out faults is written, until the method has none.
    Safety,
    Full,
}

impl Role {
    pub fn prevents_faults(self) -> bool {
        matches!(self, Role::Requires | Role::MayFail)
    }

    pub fn loop_offset(self) -> Option<usize> {
        if let Role::LoopInvariant(offset) | Role::LoopMeasure(offset) = self { Some(offset) } else { None }
    }
}

impl Clause {
    pub fn new(role: Role, forms: impl IntoIterator<Item = String>) -> Clause {
        Clause { role, forms: itertools::Itertools::unique(forms.into_iter()).collect(), is_weak: false }
    }

    pub fn give_way(&mut self) {
        self.forms.drain(..self.forms.len().min(1));
    }
}

impl Proposal {
    /// The clauses to write, each with its index.
    pub fn written(&self) -> Vec<(usize, Role, &str)> {
        let is_on = |clause: &Clause| match self.stage {
            Stage::Off => false,
            Stage::Safety => clause.role.prevents_faults(),
            Stage::Full => true,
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

    /// Adds the clauses that it has not had, less their declined forms, and says whether it can write any of them.
    pub fn add(&mut self, clauses: impl IntoIterator<Item = Clause>) -> bool {
        let before = self.clauses.len();
        for mut clause in clauses {
            clause.forms.retain(|form| !self.declined.contains(form));
            if !self.clauses.contains(&clause) {
                self.clauses.push(clause);
            }
        }
        self.clauses[before..].iter().any(|clause| !clause.forms.is_empty())
    }

    /// Adds preconditions. One that is there already has not been enough, so it takes its next form, which wraps around.
    pub fn require(&mut self, mut clauses: Vec<Clause>) -> bool {
        let is_last_form = |own: &Clause, new: &Clause| own.forms.len() == 1 && new.forms.last() == own.forms.last();
        clauses.retain(|new| !self.clauses.iter().any(|own| is_last_form(own, new)));
        let tried = self.clauses.iter_mut().filter(|own| own.forms.len() > 1 && clauses.contains(own));
        tried.map(Clause::give_way).count() > 0 || self.add(clauses)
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
