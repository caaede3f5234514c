//! The states at the labels that `\old(e, label)` looks back at.

use jvouch_ir::Term;
use jvouch_semantics::model::Span;
use jvouch_semantics::tree::{Expr, LocalId};

use super::{Scope, Translator};
use crate::memory::{Snapshot, sort_of};

#[derive(Clone)]
pub(crate) struct Mark {
    heap: Snapshot,
    locals: Vec<(LocalId, Term)>,
}

impl Translator<'_> {
    pub(crate) fn mark(&mut self, label: Span) -> Term {
        let locals: Vec<_> = self.frame.variables.iter().map(|(id, it)| (*id, Term::from(&it.variable))).collect();
        let locals = locals.into_iter().map(|(id, value)| (id, self.pin("marked", &value))).collect();
        let mark = Mark { heap: Snapshot::Saved(self.save_all()), locals };
        self.locals.marks.insert(label, mark);
        Term::bool(true)
    }

    pub(crate) fn value_at_mark(&mut self, scope: &Scope, operand: &Expr, label: Span) -> Term {
        let Some(Mark { heap, locals }) = self.locals.marks.get(&label).cloned().filter(|_| scope.in_code) else {
            return self.unsupported(operand.span, "`\\old` with this label", sort_of(&operand.ty));
        };
        let variables = [locals, scope.variables.clone()].concat();
        self.term(&Scope { now: heap, in_old: true, variables, ..scope.clone() }, operand)
    }
}
