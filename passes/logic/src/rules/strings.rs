//! New strings and boxes.

use jvouch_contracts::STRING;
use jvouch_ir::{Sort, Term};
use jvouch_semantics::model::{ClassId, Type};
use jvouch_semantics::tree::Expr;

use crate::memory::{SEQUENCE, Snapshot};
use crate::{Logic, non_null};

impl Logic<'_> {
    pub fn concatenate(&mut self, operands: &[Expr]) -> Term {
        let mut texts = Vec::new();
        for operand in operands {
            let value = self.operand(operand);
            texts.extend(self.wants_string_contents().then(|| self.text(&value, &operand.ty)));
        }
        // The result need not be new: the JVM may return an operand when the others are empty.
        self.allocate_some();
        let string = self.any_value("string", &Type::class(ClassId::named(STRING)));
        self.assume(non_null(&string));
        if let Some(text) = self.joined(&texts) {
            let contents = self.string_contents(&string, &Snapshot::Current);
            let spelled = self.sequences_equal(&contents, &text);
            self.assume(spelled);
        }
        string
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
        let text = self.text_of(value, ty, &Snapshot::Current).unwrap_or_else(|| self.arbitrary("text", SEQUENCE));
        let length = self.text_length_range(&text, value, ty);
        self.assume(length);
        text
    }

    /// A box of the type `ty` that holds the operand.
    pub fn boxed(&mut self, operand: &Expr, ty: &Type) -> Term {
        let Some(primitive) = self.boxed_primitive(ty).or(operand.ty.as_primitive()) else {
            return self.unsupported(operand.span, "this conversion", Sort::Int);
        };
        let value = self.operand(operand);
        let value = self.pin_heap(&value);
        self.box_value(&value, primitive)
    }
}
