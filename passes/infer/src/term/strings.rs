//! Concatenations, and the lengths of strings whose characters are not known.

use jvouch_semantics::tree::BinaryOp;

use super::{Kind, Term};

impl Term {
    pub fn concat(parts: impl IntoIterator<Item = Term>) -> Term {
        let flat = |part: Term| if let (Kind::Concat, parts) = part.parts() { parts.to_vec() } else { vec![part] };
        let parts: Vec<_> = parts.into_iter().flat_map(flat).filter(|part| *part != Term::atom("\"\"")).collect();
        Term::new(Kind::Concat, parts)
    }

    pub fn text_of_length(length: Term) -> Term {
        Term::new(Kind::Text, [length])
    }

    /// Of a string.
    pub fn text_length(&self) -> Term {
        match self.parts() {
            (Kind::Concat, parts) => {
                parts.iter().fold(Term::atom(0), |sum, part| sum.binary(BinaryOp::Add, &part.text_length()))
            }
            (Kind::Spelled { is_char: true }, _) => Term::atom(1),
            (Kind::Text, [length]) => length.clone(),
            (Kind::Conditional, [condition, then, otherwise]) => {
                condition.choose(&then.text_length(), &otherwise.text_length())
            }
            _ => self.call("length", &[]),
        }
    }

    /// The `text` of `text.toCharArray()`.
    pub(super) fn characters_of(&self) -> Option<&Term> {
        match self.parts() {
            (Kind::Call { name, query: None, .. }, [text]) if *name == "toCharArray" => Some(text),
            _ => None,
        }
    }

    /// Whether it makes a string or box that is equal each time, but not the same.
    pub fn is_computed(&self) -> bool {
        matches!(self.kind(), Kind::Call { .. } | Kind::Concat | Kind::Text)
    }
}
