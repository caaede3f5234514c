//! Faults in the user's program, as values that queries return.

use super::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Code {
    /// Plain Java that javac rejects too. It is shown with no code.
    Java,
    Precondition,
    Postcondition,
    Assertion,
    LoopInvariant,
    Invariant,
    Frame,
    Exception,
    Termination,
    Null,
    Bounds,
    Division,
    Cast,
    Overflow,
    Undefined,
    Spec,
    Unsupported,
    Vacuous,
    Exposed,
    Race,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    pub code: Code,
    pub message: String,
    /// What is to blame. The diagnostic stands on the line where this starts.
    pub span: Span,
    pub labels: Vec<(Span, String)>,
    pub notes: Vec<String>,
}

impl Code {
    pub fn is_warning(self) -> bool {
        self == Code::Vacuous
    }
}

impl Diagnostic {
    pub fn new(code: Code, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { code, message: message.into(), span, labels: Vec::new(), notes: Vec::new() }
    }
}
