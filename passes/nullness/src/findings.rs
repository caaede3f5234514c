//! What the analysis tells the prover and the user.

use jvouch_semantics::model::{Code, Diagnostic, MethodId, Span};
use jvouch_semantics::tree::Expr;

/// A place in a member's core. Statements are counted in the order of [`jvouch_core::walk_deep`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Point {
    pub statement: u32,
    pub is_after: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Claim {
    NonNull,
    /// The array is null, or contains no null down to this many dimensions.
    Filled(u8),
    /// The container is null, or this model method says that it holds no null.
    Holds(MethodId),
}

/// A claim about an operand of core.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub point: Point,
    pub operand: Expr,
    pub claim: Claim,
}

/// A claim that is reported as an error unless the prover proves it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Need {
    pub note: Note,
    pub blame: Span,
    /// `{}` stands for the source text of the operand.
    pub message: String,
    /// The declaration that asks for it.
    pub declaration: Option<Span>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Findings {
    pub needs: Vec<Need>,
    /// Errors that are certain, and that no proof can remove.
    pub mismatches: Vec<Diagnostic>,
    /// What was trusted. `{}` stands for the source text at the span.
    pub assumptions: Vec<(Span, &'static str)>,
}

pub(crate) fn mismatch(span: Span, message: String, declaration: Option<Span>) -> Diagnostic {
    let labels = declaration.filter(|it| *it != span).map(|it| (it, "required here".to_owned()));
    Diagnostic { labels: labels.into_iter().collect(), ..Diagnostic::new(Code::Null, span, message) }
}
