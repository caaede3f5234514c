//! From the paths of a method, and its effects, to clauses that may hold.

mod effects;
mod faults;
mod invariants;
mod loops;
mod results;

pub(crate) use faults::Remedy;
pub(crate) use invariants::{class_invariants, is_of_final_fields};
use itertools::Itertools;
use jvouch_core::{Body, FIRST_TEMPORARY, StmtKind};
use jvouch_semantics::model::{Method, MethodId, Name};
use jvouch_semantics::tree::{Expr, LocalId};
use jvouch_semantics::{Db, method};

use crate::code;
use crate::paths::Paths;
use crate::print::Printer;
use crate::proposal::{Clause, Form, Role};
use crate::spec::{as_number, as_truth};

/// How the clauses of one method or class are put into words.
pub(crate) struct Wording<'db> {
    db: &'db dyn Db,
    class: jvouch_semantics::model::ClassId,
    parameters: Vec<(LocalId, Name)>,
    spellings: Vec<(i64, String)>,
    proposes_all: bool,
}

pub(crate) struct Candidates<'db> {
    db: &'db dyn Db,
    declared: &'db Method,
    body: &'db Body,
    paths: Paths<'db>,
    pub wording: Wording<'db>,
}

/// The numbers that the code always writes as the same name, character or hexadecimal literal.
fn spellings(db: &dyn Db, id: MethodId) -> Vec<(i64, String)> {
    let numbers =
        code::expressions(db, id).filter_map(|it| Some((as_number(it).filter(|it| it.abs() > 1)? as i64, it)));
    let written = numbers.map(|(value, it)| (value, jvouch_semantics::quote(db, it.span))).sorted().dedup();
    let is_telling = |text: &str| {
        let is_word = text.chars().all(|letter| letter.is_ascii_alphanumeric() || "_.".contains(letter));
        let is_name = is_word && text.rsplit('.').next().is_some_and(|last| last.starts_with(char::is_uppercase));
        is_name
            || is_word && text.starts_with("0x")
            || text.starts_with('\'') && text.is_ascii() && !text.contains("\\u")
    };
    let alone = written.dedup_by_with_count(|one, other| one.0 == other.0).filter(|(count, _)| *count == 1);
    let limits = [(i32::MAX.into(), "Integer.MAX_VALUE".to_owned()), (i32::MIN.into(), "Integer.MIN_VALUE".to_owned())];
    alone.map(|(_, it)| it).filter(|(_, text)| is_telling(text)).chain(limits).collect()
}

impl<'db> Wording<'db> {
    pub fn of_class(db: &'db dyn Db, class: jvouch_semantics::model::ClassId, proposes_all: bool) -> Wording<'db> {
        Wording { db, class, parameters: Vec::new(), spellings: Vec::new(), proposes_all }
    }

    pub fn of_method(db: &'db dyn Db, id: MethodId, proposes_all: bool) -> Wording<'db> {
        let parameters = (0..).map(LocalId).zip(method(db, id).parameters.iter().map(|it| it.name)).collect();
        Wording { db, class: id.class, parameters, spellings: spellings(db, id), proposes_all }
    }

    fn printer(&self) -> Printer<'_> {
        Printer { variables: &self.parameters, spellings: &self.spellings, ..Printer::new(self.db, self.class) }
    }

    /// The length of the printed condition, if it can be printed.
    fn length(&self, condition: &Expr) -> Option<usize> {
        self.printer().print(condition).map(|text| text.len())
    }

    /// The length limit for a clause in this role. A longer one takes too long to review.
    fn longest(&self, role: Role) -> usize {
        match (role.is_promise(), self.proposes_all) {
            (false, false) => 110,
            (true, false) | (false, true) => 200,
            (true, true) => 300,
        }
    }

    fn form(&self, role: Role, word: &str, condition: &Expr, printer: Printer) -> Option<Form> {
        let text = format!("{word} {};", printer.print(condition).filter(|_| as_truth(condition).is_none())?);
        (text.len() <= self.longest(role)).then(|| Form { text, condition: Some(condition.clone()) })
    }

    /// A precondition, postcondition or class invariant that has no `\old`.
    pub fn plain(&self, role: Role, forms: &[Expr]) -> Clause {
        let word = match role {
            Role::Requires => "requires",
            Role::ClassInvariant => "private invariant",
            _ => "ensures",
        };
        Clause::new(role, forms.iter().filter_map(|it| self.form(role, word, it, self.printer())))
    }
}

impl<'db> Candidates<'db> {
    pub fn of(db: &'db dyn Db, id: MethodId, proposes_all: bool) -> Option<Candidates<'db>> {
        let (body, wording) = (code::body_of(db, id)?, Wording::of_method(db, id, proposes_all));
        Some(Candidates { db, declared: method(db, id), body, paths: Paths::of(db, id, body), wording })
    }

    /// The method's parameters and named local variables.
    fn variables(&self) -> Vec<(LocalId, Name)> {
        let declared = code::statements(self.db, self.declared.id).into_iter().filter_map(|stmt| match &stmt.kind {
            StmtKind::Let(variable, _) | StmtKind::Declare(variable) => Some((variable.id, variable.name)),
            _ => None,
        });
        self.wording.parameters.iter().copied().chain(declared.filter(|(id, _)| id.0 < FIRST_TEMPORARY)).collect()
    }

    /// A clause about a point after the entry. Each form is tried first as it reads best, then with arithmetic that
    /// wraps as the code's does.
    fn later(&self, role: Role, word: &str, forms: &[Expr], printer: Printer) -> Clause {
        // If only callees may write, the values at the end are usually those that the code read, so try first without
        // `\old`.
        let may_write = !self.declared.is_constructor() && (self.paths.writes || !self.effects().writes_nothing());
        let heaps = [may_write && self.paths.writes, may_write];
        let printers = heaps.map(|heap_changes| [false, true].map(|wraps| Printer { heap_changes, wraps, ..printer }));
        let variants = forms.iter().cartesian_product(printers.concat());
        Clause::new(role, variants.filter_map(|(form, printer)| self.wording.form(role, word, form, printer)))
    }

    /// All the clauses except those that rule out faults.
    pub fn promises(&self, with_loops: bool) -> Vec<Clause> {
        let mut clauses = self.results();
        clauses.extend(self.throws());
        clauses.extend(self.paths.loops.iter().filter(|_| with_loops).flat_map(|guess| self.loop_clauses(guess)));
        if self.wording.proposes_all {
            clauses.extend(self.frame().into_iter().chain(self.measure()));
        }
        clauses
    }
}
