//! Loop clauses, which speak through the variables in scope.

use itertools::Itertools;
use jvouch_semantics::tree::{LocalId, Variable};

use super::Candidates;
use crate::execute::LoopGuess;
use crate::print::Printer;
use crate::proposal::{Clause, Role};
use crate::term::{Kind, Term};

impl Candidates<'_> {
    pub(super) fn loop_clauses(&self, guess: &LoopGuess) -> Vec<Clause> {
        let loops = crate::code::loops(self.db, self.declared.id);
        let Some(index) = loops.iter().position(|span| *span == guess.span) else { return Vec::new() };
        let reassigned =
            self.code.parameters.iter().filter(|it| self.is_assigned(it.id)).map(|it| it.name).collect_vec();
        let printer = Printer { reassigned: &reassigned, ..self.later_printer() };
        let clause = |role, word, forms: &[Term]| {
            self.clause(role, word, &forms.iter().map(|form| self.named(form, guess, printer)).collect_vec(), printer)
        };
        let invariants =
            guess.invariants.iter().map(|forms| clause(Role::LoopInvariant(index), "loop_invariant", forms));
        invariants.chain([clause(Role::LoopMeasure(index), "decreases", guess.measure.as_slice())]).collect()
    }

    fn named(&self, term: &Term, guess: &LoopGuess, printer: Printer) -> Term {
        let name = |term: Term, it: &&Variable| term.replace(&Term::leaf(Kind::Local(it.id)), &Term::named(it.name));
        self.variables.iter().fold(self.shortened(term, guess, printer.heap_changes, false), name)
    }

    /// With a variable in place of each value that it holds.
    fn shortened(&self, term: &Term, guess: &LoopGuess, heap_changes: bool, is_old: bool) -> Term {
        // Within `\old`, a parameter means what was passed.
        let is_usable = |local: &LocalId| !is_old || self.code.parameters.iter().all(|it| it.id != *local);
        let is_plain = matches!(term.kind(), Kind::Atom(_) | Kind::Parameter(_) | Kind::This | Kind::Unknown);
        let within = |term: &Term, is_old| term.map(|operand| self.shortened(operand, guess, heap_changes, is_old));
        match guess.steady.iter().find(|(local, value)| value == term && !is_plain && is_usable(local)) {
            Some((local, _)) => Term::leaf(Kind::Local(*local)),
            // What is read now is not what a variable was given earlier.
            None if let (Kind::Now, [read]) = term.parts() => within(read, is_old).now(),
            None => within(term, is_old || heap_changes && term.reads_heap()),
        }
    }
}
