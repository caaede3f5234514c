//! A lowered unit, with what it takes to explain the prover's answer in the program's terms.

use jvouch_ir::Procedure;
use jvouch_logic::{Obligation, Proof, Shown};
use jvouch_semantics::model::{Diagnostic, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Specified,
    Unspecified,
    /// A private method with no clause, which is proved as a part of each caller, or a method of an anonymous
    /// class, which is proved where the instance is made.
    CheckedAtCalls,
    Trusted,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lowered {
    /// Such as `com.acme.Port.read(int)`.
    pub subject: String,
    pub span: Span,
    pub status: Status,
    /// Whether its code or its specs have errors, so that nothing about it is proved.
    pub is_untyped: bool,
    /// None if there is nothing to prove, or if a diagnostic says why nothing can be.
    pub procedure: Option<Procedure>,
    /// Indexed by `ObligationId`.
    pub obligations: Vec<Obligation>,
    /// Indexed by `WatchId`.
    pub shown: Vec<Shown>,
    pub diagnostics: Vec<Diagnostic>,
    pub assumptions: Vec<(Span, String)>,
}

impl Lowered {
    pub(crate) fn take(&mut self, proof: Proof) {
        self.diagnostics.extend(proof.diagnostics);
        self.assumptions.extend(proof.assumptions);
        // A race may be reported far from this unit, so it does not stop the proof from finding other errors.
        let is_modelled =
            self.diagnostics.iter().all(|it| it.code.is_warning() || it.code == jvouch_semantics::model::Code::Race);
        if is_modelled && !proof.obligations.is_empty() {
            self.procedure = Some(Procedure { name: self.subject.clone(), ..proof.procedure });
            (self.obligations, self.shown) = (proof.obligations, proof.shown);
        }
    }
}
