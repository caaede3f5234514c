//! Loop clauses, expressed in the variables that are in scope at the loop.

use itertools::Itertools;
use jvouch_semantics::tree::{Expr, ExprKind, LocalId};

use super::Candidates;
use crate::paths::LoopGuess;
use crate::print::Printer;
use crate::proposal::{Clause, Role};
use crate::spec::{as_old, local, map};

impl Candidates<'_> {
    pub(super) fn loop_clauses(&self, guess: &LoopGuess) -> Vec<Clause> {
        let loops = crate::code::loops(self.db, self.declared.id);
        let Some(index) = loops.iter().position(|span| *span == guess.span) else { return Vec::new() };
        let (variables, proposes_all) = (self.variables(), self.wording.proposes_all);
        let printer = Printer { variables: &variables, is_in_loop: true, ..self.wording.printer() };
        let clause = |role, word, forms: &[Expr]| {
            let forms = forms.iter().map(|form| self.named(form, guess, false)).collect_vec();
            Clause { is_dormant: !proposes_all, ..self.later(role, word, &forms, printer) }
        };
        let invariants =
            guess.invariants.iter().map(|forms| clause(Role::LoopInvariant(index), "loop_invariant", forms));
        let measure = proposes_all.then(|| clause(Role::LoopMeasure(index), "decreases", guess.measure.as_slice()));
        invariants.chain(measure).collect()
    }

    /// The expression with each value replaced by a variable that holds it, where there is one.
    fn named(&self, expr: &Expr, guess: &LoopGuess, is_old: bool) -> Expr {
        // Within `\old`, a parameter means what was passed.
        let is_usable = |id: &LocalId| !is_old || self.body.parameters.iter().all(|it| it.id != *id);
        let is_plain = match expr.kind {
            ExprKind::Local(id) => self.body.parameters.iter().any(|it| it.id == id),
            _ => matches!(expr.kind, ExprKind::Constant(_) | ExprKind::Null | ExprKind::This(_) | ExprKind::Error),
        };
        match guess.steady.iter().find(|(id, value)| value == expr && !is_plain && is_usable(id)) {
            Some((id, _)) => local(*id, expr.ty.clone()),
            None => map(expr, &mut |operand| {
                self.named(operand, guess, is_old || self.paths.writes && as_old(expr).is_some())
            }),
        }
    }
}
