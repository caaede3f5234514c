//! Diagnostics as users and tools read them: javac's plain shape, drawings for a terminal, JSON and SARIF.

mod codes;
mod machine;
mod source;
mod text;

use std::sync::Arc;

pub use codes::{CODES, Explanation, explain};
pub use line_index::LineIndex;
pub use machine::{json, sarif};
pub use source::{Location, Position, Source, line_index};
pub use text::{drawn, plain, summary};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
    /// Something that was trusted, as `--assumptions` lists it.
    Note,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        }
    }
}

/// A finding that carries its own source text, so it can be shown after the files have changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    /// One of [`CODES`]. Faults of plain Java and of the environment have none.
    pub code: Option<&'static str>,
    pub message: String,
    /// What is to blame.
    pub location: Option<Location>,
    /// Other places that matter, such as the violated clause.
    pub labels: Vec<(Location, String)>,
    pub notes: Vec<String>,
    /// The declaration in which it was found, such as `com.acme.Port.read(int)`.
    pub subject: Option<Arc<str>>,
}

impl Diagnostic {
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        let message = message.into();
        Diagnostic { severity, code: None, message, location: None, labels: vec![], notes: vec![], subject: None }
    }

    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    pub fn at(self, location: Location) -> Self {
        Diagnostic { location: Some(location), ..self }
    }

    pub fn with_code(self, code: &'static str) -> Self {
        Diagnostic { code: Some(code), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

#[cfg(test)]
mod tests;
