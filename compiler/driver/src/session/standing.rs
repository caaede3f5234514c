//! What became of each unit, for editors and for the report page.

use jvouch_diagnostics::Diagnostic;
use jvouch_lower::{Lowered, Status, Unit};
use jvouch_prove::{Failure, Outcome, Verdict};
use jvouch_semantics::model::Flags;
use jvouch_semantics::{self as semantics, Database};

use super::Converter;
use crate::report::{Counterexample, Standing, UnitRecord};

/// None for what nobody wrote as a method, such as a default constructor, unless it has a fault,
/// and for a private method that is proved as a part of its callers.
pub(super) fn record(
    db: &Database,
    converter: &Converter,
    (unit, lowered): (Unit, &Lowered),
    outcome: Option<&Outcome>,
    diagnostics: &[Diagnostic],
) -> Option<UnitRecord> {
    let counterexample = |failure: &Failure| {
        let Verdict::Refuted(run) = &failure.verdict else { return None };
        let events = jvouch_explain::events(db, lowered, run)
            .into_iter()
            .filter(|it| !it.text.starts_with("this = ") && it.kind != jvouch_explain::EventKind::Unknown);
        let steps = events.map(|event| (converter.location(db, event.span), event.text)).collect();
        let blamed = converter.location(db, lowered.obligations[failure.obligation.0 as usize].blame);
        Some(Counterexample { blamed, steps })
    };
    let counterexamples: Vec<_> = outcome.iter().flat_map(|it| &it.failures).filter_map(counterexample).collect();
    let standing = match lowered.status {
        Status::Trusted => Standing::Trusted,
        _ if !counterexamples.is_empty() => Standing::Failed,
        _ if diagnostics.iter().any(Diagnostic::is_error) => Standing::Undecided,
        Status::CheckedAtCalls => return None,
        Status::Unspecified => Standing::Unspecified,
        Status::Specified if lowered.is_untyped => Standing::Undecided,
        Status::Specified => Standing::Proved,
    };
    let is_written = unit.method().is_some_and(|id| !semantics::method(db, id).flags.contains(Flags::IMPLICIT));
    (is_written || standing <= Standing::Undecided).then(|| UnitRecord {
        subject: lowered.subject.as_str().into(),
        package: semantics::class(db, unit.class()).map(|class| class.package.to_string()).unwrap_or_default(),
        location: converter.location(db, lowered.span),
        standing,
        counterexamples,
    })
}
