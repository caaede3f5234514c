//! The clauses that are proposed for one method or class.

use itertools::Itertools;
use jvouch_semantics::File;
use jvouch_semantics::model::{ClassId, MethodId};
use jvouch_semantics::tree::Expr;

use crate::spec::entails;

const MOST_PRECONDITIONS: usize = 6;
/// The limit on a proposal's clauses, including abandoned ones. It makes the search terminate.
const MOST_CLAUSES: usize = 96;

/// The index of a proposal, and of a clause in it.
pub type ClauseId = (usize, usize);

/// The kinds of clause, in the order in which they are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Requires,
    Measure,
    Frame,
    Ensures,
    /// Says when the code's own `throw` runs.
    Signals,
    /// Permits a failed run-time check as an exception, where no precondition rules it out.
    MayFail,
    Pure,
    /// An invariant of the method's loop with this index.
    LoopInvariant(usize),
    LoopMeasure(usize),
    ClassInvariant,
}

/// How informative a postcondition is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Worth {
    /// A part of the exact result.
    Exact,
    /// A mere bound, which is of no use beside the exact result.
    Bound,
    /// Anything else.
    Support,
}

#[derive(Clone, Debug)]
pub(crate) struct Form {
    pub text: String,
    pub condition: Option<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) struct Clause {
    pub role: Role,
    /// The form in use, then the fallbacks to try if it is not proved. A clause with no forms has been abandoned.
    pub forms: Vec<Form>,
    /// The text of its first form, which identifies it so that it is not tried twice.
    pub subject: String,
    /// Orders preconditions, so that each is well defined when the earlier ones hold.
    pub rank: usize,
    pub worth: Worth,
    /// How often runs have seen it hold, if they never saw it fail.
    pub observations: Option<u64>,
    /// Whether it comes from recorded runs rather than from an error. Clauses added to support it must then hold in the
    /// runs too.
    pub stems_from_runs: bool,
    /// The clause that this one was added to help prove, and how many forms that clause had left at the time.
    pub serves: Option<(ClauseId, usize)>,
    /// A loop clause that is written only once a postcondition has failed without it.
    pub is_dormant: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Proposal {
    pub file: File,
    pub class: ClassId,
    /// None for the invariants of the class.
    pub method: Option<MethodId>,
    pub place: crate::text::Place,
    pub clauses: Vec<Clause>,
    /// The clauses that the user has turned down.
    pub declined: Vec<String>,
    pub may_require: bool,
    /// Whether nothing is written, because any clause would make the code specified and so turn an existing fault into
    /// an error.
    pub is_withheld: bool,
    /// The method is to be checked in full and on its own, even while it has no clause.
    pub is_probed: bool,
}

impl Role {
    /// Whether the clause is there to inform callers, rather than to remove an error.
    pub fn is_promise(self) -> bool {
        !matches!(self, Role::Requires | Role::MayFail | Role::ClassInvariant)
    }

    pub fn loop_index(self) -> Option<usize> {
        if let Role::LoopInvariant(index) | Role::LoopMeasure(index) = self { Some(index) } else { None }
    }
}

impl Clause {
    pub fn new(role: Role, forms: impl IntoIterator<Item = Form>) -> Clause {
        let forms = forms.into_iter().unique_by(|it| it.text.clone()).collect_vec();
        let subject = forms.first().map(|it| it.text.clone()).unwrap_or_default();
        let (rank, observations, stems_from_runs, serves, is_dormant) = Default::default();
        Clause { role, forms, subject, rank, worth: Worth::Support, observations, stems_from_runs, serves, is_dormant }
    }

    pub fn of_texts(role: Role, texts: impl IntoIterator<Item = String>) -> Clause {
        Clause::new(role, texts.into_iter().map(|text| Form { text, condition: None }))
    }

    pub fn is_live(&self) -> bool {
        !self.forms.is_empty()
    }

    pub fn condition(&self) -> Option<&Expr> {
        self.forms.first()?.condition.as_ref()
    }

    /// Drops the current form in favour of the next, and returns whether there was one to drop.
    pub fn give_way(&mut self) -> bool {
        self.forms.drain(..self.forms.len().min(1)).count() > 0
    }

    /// Takes it away as if it had never been tried.
    pub fn forget(&mut self) {
        self.forms.clear();
        self.subject.clear();
    }

    fn implies(&self, other: &Clause) -> bool {
        let conditions = self.condition().zip(other.condition()).filter(|_| self.role == other.role);
        self.role == Role::Requires && conditions.is_some_and(|(own, other)| entails(own, other))
    }
}

impl Proposal {
    pub fn live(&self) -> impl Iterator<Item = &Clause> {
        self.clauses.iter().filter(|it| it.is_live())
    }

    /// The clauses to write, each with its index.
    pub fn written(&self) -> Vec<(usize, Role, &str)> {
        let on = self.clauses.iter().enumerate().filter(|(_, it)| it.is_live() && !it.is_dormant);
        let on = on.sorted_by_key(|(_, it)| (it.role, it.rank));
        let mut written = on.map(|(index, it)| (index, it.role, it.forms[0].text.as_str())).collect_vec();
        if written.is_empty() && self.is_probed {
            written.push((usize::MAX, Role::Requires, "requires true;"));
        }
        if self.is_withheld { Vec::new() } else { written }
    }

    /// Says whether the clause is new and can be written.
    pub fn add(&mut self, mut clause: Clause) -> bool {
        let is_tried = clause.is_live() && self.clauses.iter().any(|own| own.subject == clause.subject);
        let preconditions = self.live().filter(|it| it.role == Role::Requires).count();
        let has_room = clause.role != Role::Requires || self.may_require && preconditions < MOST_PRECONDITIONS;
        if is_tried || !has_room || self.clauses.len() >= MOST_CLAUSES || self.live().any(|it| it.implies(&clause)) {
            return false;
        }
        if clause.forms.iter().any(|form| self.declined.contains(&form.text)) {
            clause.forms.clear();
        }
        for weaker in self.clauses.iter_mut().filter(|it| !it.stems_from_runs) {
            if clause.implies(weaker) {
                clause.rank = clause.rank.min(weaker.rank);
                weaker.forget();
            }
        }
        self.clauses.push_mut(clause).is_live()
    }

    /// Adds a clause that should rule out a fault. If it is already present it was not enough, so it moves to its next
    /// form.
    pub fn insist(&mut self, clause: Clause) -> bool {
        match self.clauses.iter_mut().find(|own| own.subject == clause.subject) {
            Some(own) => own.give_way(),
            None => self.add(clause),
        }
    }

    /// Gives up the clauses that pass the test, and says whether there were any.
    pub fn remove(&mut self, unwanted: impl Fn(&Clause) -> bool) -> bool {
        let clauses = self.clauses.iter_mut().filter(|clause| clause.is_live() && unwanted(clause));
        clauses.map(|clause| clause.forms.clear()).count() > 0
    }
}
