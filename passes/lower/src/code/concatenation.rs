//! String concatenation, and the calls of `toString` that it makes.

use jvouch_contracts::STRING;
use jvouch_effects::{Step, string_conversion, summary};
use jvouch_ir::Term;
use jvouch_semantics::model::{ClassId, Span, Type};
use jvouch_semantics::tree::Expr;

use super::Callee;
use crate::builder::non_null;
use crate::lowerer::Lowerer;
use crate::memory::{SEQUENCE, View};

impl<'db> Lowerer<'db> {
    pub fn concatenate(&mut self, operands: &'db [Expr], span: Span) -> Term {
        let values = self.printed_operands(operands, span);
        let spelled = if self.wants_string_contents() { operands } else { &[] };
        let texts: Vec<Term> = spelled.iter().zip(&values).map(|(it, value)| self.text(value, &it.ty)).collect();
        // The JVM may give back an operand when the others are empty.
        self.allocate_some();
        let string = self.any_value("string", &Type::class(ClassId::named(STRING)));
        self.assume(non_null(&string));
        if let Some(text) = self.joined(&texts) {
            let contents = self.string_contents(&string, &View::Current);
            let spelled = self.sequences_equal(&contents, &text);
            self.assume(spelled);
        }
        string
    }

    /// Newer compilers call each `toString` at once and older ones at the end, so one that writes is run at both times.
    fn printed_operands(&mut self, operands: &'db [Expr], span: Span) -> Vec<Term> {
        let steps: Vec<Option<Step>> = operands.iter().map(|it| string_conversion(self.db, &it.ty)).collect();
        let convert = |this: &mut Self, step: &Option<Step>, value: &Term| {
            let callee = step.map(|it| Callee { steps: vec![it], receiver: None, arguments: vec![value.clone()] });
            callee.iter().for_each(|it| this.run_implicitly(it, span, "the `toString` that this concatenation calls"));
        };
        let is_quiet = steps.iter().flatten().all(|it| summary(self.db, it.node).writes_nothing());
        let mut values = Vec::new();
        for (operand, step) in operands.iter().zip(&steps) {
            let value = self.expr(operand);
            self.note_upcast(operand, &Type::object());
            if step.is_some() {
                self.throw_if_stale(&value, span);
            }
            values.push(self.pin("operand", &value));
            convert(self, step, &values[values.len() - 1]);
        }
        steps.iter().zip(&values).filter(|_| !is_quiet).for_each(|(step, value)| convert(self, step, value));
        values
    }

    /// Joins by halves, so that a long chain makes a shallow term.
    fn joined(&mut self, texts: &[Term]) -> Option<Term> {
        let (first, second) = texts.split_at(texts.len() / 2);
        if first.is_empty() {
            return second.first().cloned();
        }
        let (first, second) = (self.joined(first)?, self.joined(second)?);
        Some(self.concatenation(&first, &second))
    }

    fn text(&mut self, value: &Term, ty: &Type) -> Term {
        let text = self.text_of(value, ty, &View::Current).unwrap_or_else(|| self.arbitrary("text", SEQUENCE));
        let length = self.text_length_range(&text, value, ty);
        self.assume(length);
        text
    }
}
