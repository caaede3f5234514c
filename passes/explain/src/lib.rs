//! Failed proofs as diagnostics in the program's own names.

mod counterexample;
mod values;

pub use counterexample::{Event, EventKind, events};
use jvouch_lower::{Lowered, Obligation};
use jvouch_prove::{Failure, Outcome, Verdict};
use jvouch_semantics::model::Code;
use jvouch_semantics::model::{Diagnostic, Span};
use jvouch_semantics::{Db, locate};

const LONGEST_QUOTE: usize = 70;

pub fn explain(db: &dyn Db, lowered: &Lowered, outcome: &Outcome) -> Vec<Diagnostic> {
    let failures = outcome.failures.iter().map(|failure| explain_failure(db, lowered, failure));
    // Once one point is unreachable, so is everything after it, so only the first is reported.
    let vacuous = outcome.vacuous.iter().take(1).map(|id| describe(db, &lowered.obligations[id.0 as usize]));
    let mut diagnostics: Vec<Diagnostic> = Vec::new();
    for diagnostic in failures.chain(vacuous) {
        // Drop duplicates: a `finally` block is proved once for each way through it, and a clause once for each call in
        // a statement.
        let is_same_clause = |it: &Diagnostic| {
            !it.labels.is_empty()
                && (it.code, &it.labels) == (diagnostic.code, &diagnostic.labels)
                && it.code == Code::Invariant
                && line_of(db, it.span) == line_of(db, diagnostic.span)
        };
        if !diagnostics
            .iter()
            .any(|it| it.span == diagnostic.span && it.message == diagnostic.message || is_same_clause(it))
        {
            diagnostics.push(diagnostic);
        }
    }
    diagnostics
}

pub fn explain_failure(db: &dyn Db, lowered: &Lowered, failure: &Failure) -> Diagnostic {
    let mut diagnostic = describe(db, &lowered.obligations[failure.obligation.0 as usize]);
    match &failure.verdict {
        Verdict::Refuted(run) => {
            diagnostic.notes = counterexample::notes(db, &events(db, lowered, run), run.safe_rounds)
        }
        Verdict::Undecided(obstacle) => {
            diagnostic.message = format!("undecided: {}", diagnostic.message);
            diagnostic.notes.push(format!(
                "the prover found neither a proof nor a counterexample: it gave up on {}",
                obstacle.reason()
            ));
            diagnostic.notes.push(format!("if the code is right, {}", obstacle.hint()));
        }
    }
    diagnostic
}

fn describe(db: &dyn Db, obligation: &Obligation) -> Diagnostic {
    let message = match obligation.quote {
        Some(span) if obligation.code == Code::Null && is_method_reference(db, span) => {
            obligation.message.replacen("`{}`", &format!("an argument of `{}`", quote(db, span)), 1)
        }
        Some(span) => obligation.message.replacen("{}", &quote(db, span), 1),
        None => obligation.message.replacen("`{}`", "this code", 1),
    };
    let mut diagnostic = Diagnostic::new(obligation.code, obligation.blame, message);
    diagnostic
        .labels
        .extend(obligation.clause.filter(|it| *it != obligation.blame).map(|it| (it, "required here".to_owned())));
    diagnostic
}

/// The source text on one line, without the margins of a spec comment.
fn quote(db: &dyn Db, span: Span) -> String {
    let (file, range) = locate(db, span);
    let lines = file.text(db)[range]
        .split(['\n', '\r'])
        .map(|line| line.trim_start().trim_start_matches("//").trim_start_matches('@'));
    let text = lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

fn line_of(db: &dyn Db, span: Span) -> usize {
    let (file, range) = locate(db, span);
    let before = &file.text(db)[..range.start().into()];
    1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count()
}

fn is_method_reference(db: &dyn Db, span: Span) -> bool {
    let text = quote(db, span);
    text.rsplit_once("::")
        .is_some_and(|(_, name)| name.trim().chars().all(|it| it.is_alphanumeric() || "_$".contains(it)))
}
