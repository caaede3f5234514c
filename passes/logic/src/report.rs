//! The result of translating a unit, with what it takes to explain the prover's answer in the program's terms.

use jvouch_ir::Procedure;
use jvouch_semantics::model::{Code, Diagnostic, Name, Span, StateId};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Proof {
    pub procedure: Procedure,
    /// Indexed by `ObligationId`.
    pub obligations: Vec<Obligation>,
    /// Indexed by `WatchId`.
    pub shown: Vec<Shown>,
    pub diagnostics: Vec<Diagnostic>,
    pub assumptions: Vec<(Span, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obligation {
    pub code: Code,
    /// Says what may go wrong. `{}` stands for the source text of `quote`.
    pub message: String,
    pub quote: Option<Span>,
    pub blame: Span,
    pub clause: Option<Span>,
}

/// What a value in a counterexample is called.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Named(String),
    /// The source text at this span.
    Quoted(Span),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    Plain,
    Char,
    Reference,
    /// The terms are the reference, the length, and the first elements.
    Array {
        of_chars: bool,
        of_references: bool,
    },
    /// The terms are the reference, and then the number that stands for its value.
    Valued(Valued),
    /// The terms are the reference, the length, and the first characters.
    Text,
    /// The terms are the reference, the size, and perhaps the first elements. Each element takes two equal terms.
    Collection,
    /// Like `Collection`, but the second term of each element is its unboxed value.
    Numbers,
}

/// How to display the number in a [`ValueKind::Valued`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Valued {
    Plain,
    Char,
    /// The ordinal of a constant.
    Enum(jvouch_semantics::model::ClassId),
    /// A multiple of 10 to the power of -18.
    Decimal,
    /// The days since 1970.
    Date,
}

/// The meaning of a watch's terms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shown {
    /// A value on entry.
    Input(Subject, ValueKind),
    /// A field on entry. The terms are its object, and then its value.
    InputField(Subject, ValueKind),
    /// A value that the code at this span produced.
    Value(Subject, ValueKind, Span),
    /// The run calls a method whose contract or body is not known in full, so the real one may act otherwise.
    Unknown { callee: String, span: Span },
    /// The run took this branch. There are no terms.
    Branch(Span, &'static str),
    /// The terms are an object and whether it has the state, after the call or `assume` at this place.
    StateChange { state: StateId, by: Option<Name>, span: Span },
    /// The terms are an object and whether it has the state that the next obligation asks about.
    StateAsked { state: StateId, target: Subject },
}

impl Obligation {
    pub fn new(code: Code, blame: Span, message: impl Into<String>) -> Obligation {
        Obligation { code, message: message.into(), quote: None, blame, clause: None }
    }

    pub fn quoting(self, span: Span) -> Obligation {
        Obligation { quote: Some(span), ..self }
    }

    pub fn of_clause(self, span: Span) -> Obligation {
        Obligation { clause: Some(span), ..self }
    }
}
