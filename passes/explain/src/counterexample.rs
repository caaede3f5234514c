//! A failing run, told in the program's terms.

use indexmap::IndexMap;
use jvouch_lower::{Lowered, Shown, Subject};
use jvouch_prove::{Counterexample, Value};
use jvouch_semantics::Db;
use jvouch_semantics::model::{Name, Span, StateId};

use crate::values::{Objects, is_null};
use crate::{line_of, quote};

/// A note lists no more than this, and keeps the latest.
const MOST_LISTED: usize = 10;

const COUNTEREXAMPLE: &str = "counterexample";
/// The label for inputs that the proof cannot exclude, but on which the real code may not fail.
const NOT_RULED_OUT: &str = "not ruled out";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    Input,
    Value,
    Branch,
    State,
    /// A call that jvouch knows too little about, so the real code may not behave as it does in this run.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    pub kind: EventKind,
    /// Where it happens. For an input, this is the span of the whole unit being proved.
    pub span: Span,
    /// The variable, expression or object that it is about.
    pub subject: String,
    /// Such as `x = 3` or `` `x < 0` is false``.
    pub text: String,
}

struct StateChange<'a> {
    state: StateId,
    values: &'a [Value],
    by: Option<Name>,
    span: Span,
}

/// The events of the failing run, in order.
pub fn events(db: &dyn Db, lowered: &Lowered, run: &Counterexample) -> Vec<Event> {
    let name = |subject: &Subject| match subject {
        Subject::Named(name) => name.clone(),
        Subject::Quoted(span) => quote(db, *span),
    };
    let last_asked =
        run.trace.iter().rposition(|(id, _)| !matches!(lowered.shown[id.0 as usize], Shown::StateAsked { .. }));
    let (mut events, mut objects, mut changes) = (Vec::new(), Objects::default(), Vec::new());
    for (position, (id, values)) in run.trace.iter().enumerate() {
        let mut value = |kind, subject, shown_as, values, span| {
            let (subject, value) = (name(subject), objects.show(db, shown_as, values)?);
            Some(Event { kind, span, text: format!("{subject} = {value}"), subject })
        };
        events.extend(match &lowered.shown[id.0 as usize] {
            Shown::Input(subject, kind) => value(EventKind::Input, subject, *kind, &values[..], lowered.span),
            Shown::InputField(..) if is_null(&values[0]) || values[0] == Value::Any => None,
            Shown::InputField(subject, kind) => value(EventKind::Input, subject, *kind, &values[1..], lowered.span),
            Shown::Value(subject, kind, span) => value(EventKind::Value, subject, *kind, &values[..], *span),
            Shown::Branch(span, outcome) => {
                let subject =
                    if *outcome == "runs" { "the case".to_owned() } else { format!("`{}`", quote(db, *span)) };
                Some(Event { kind: EventKind::Branch, span: *span, text: format!("{subject} {outcome}"), subject })
            }
            Shown::Unknown { .. } if values.first() == Some(&Value::Bool(true)) => None,
            Shown::Unknown { callee, span } => {
                let text = format!("`{callee}` (line {})", line_of(db, *span));
                Some(Event { kind: EventKind::Unknown, span: *span, text, subject: callee.clone() })
            }
            Shown::StateChange { state, by, span } => {
                changes.push(StateChange { state: *state, values, by: *by, span: *span });
                None
            }
            Shown::StateAsked { .. } if last_asked.is_some_and(|it| position < it) => None,
            Shown::StateAsked { state, target } => state_event(db, lowered, *state, name(target), values, &changes),
        });
    }
    events
}

fn state_event(
    db: &dyn Db,
    lowered: &Lowered,
    state: StateId,
    subject: String,
    values: &[Value],
    changes: &[StateChange],
) -> Option<Event> {
    let standing = match values {
        [object, _] if is_null(object) => "is null".to_owned(),
        [_, Value::Bool(true)] => format!("is {}", state.name),
        [_, Value::Bool(false)] => format!("is not {}", state.name),
        _ => return None,
    };
    // Blame the earliest of the last run of changes that left the state with its current value.
    let own = changes.iter().rev().filter(|it| it.state == state && it.values[0] == values[0]);
    let change = own.take_while(|it| it.values[1] == values[1]).last();
    let cause = change.map_or(String::new(), |change| match change.by {
        Some(callee) => format!(": left so by `{callee}` at line {}", line_of(db, change.span)),
        None => format!(": set at line {}", line_of(db, change.span)),
    });
    let span = change.map_or(lowered.span, |it| it.span);
    Some(Event { kind: EventKind::State, span, text: format!("{subject} {standing}{cause}"), subject })
}

/// The inputs, the path, the latest value of each variable, and the states that the clause asks about.
pub(crate) fn notes(db: &dyn Db, events: &[Event], safe_rounds: Option<u32>) -> Vec<String> {
    let of = |kind| events.iter().filter(move |it| it.kind == kind);
    // An object's number is worth showing only for an input, or where it reveals an alias.
    let has_alias = |it: &Event| {
        events.iter().any(|other| {
            other.kind != EventKind::Unknown
                && other.subject != it.subject
                && other.text.ends_with(&it.text[it.subject.len()..])
        })
    };
    let is_worth_showing = |it: &&Event| {
        it.kind == EventKind::Input && it.subject != "this" || !it.text.contains("= object #") || has_alias(it)
    };
    let inputs = of(EventKind::Input).filter(is_worth_showing).map(|it| it.text.clone()).collect();
    let path = of(EventKind::Branch).map(|it| format!("{} (line {})", it.text, line_of(db, it.span))).collect();
    let mut latest = IndexMap::new();
    for event in of(EventKind::Value).filter(is_worth_showing) {
        latest.shift_remove(&event.subject);
        latest.insert(&event.subject, event.text.clone());
    }
    let mut unknown: Vec<String> = of(EventKind::Unknown).map(|it| it.text.clone()).collect();
    unknown.dedup();
    let lists = [
        (if unknown.is_empty() && safe_rounds.is_none() { COUNTEREXAMPLE } else { NOT_RULED_OUT }, inputs),
        ("path", path),
        ("then", latest.into_values().collect()),
    ];
    let mut notes: Vec<String> = lists.into_iter().filter_map(|(title, items)| list(title, items)).collect();
    for state in of(EventKind::State) {
        notes.extend((!notes.contains(&state.text)).then(|| state.text.clone()));
    }
    if let Some(callees) = list("jvouch does not know all that is done by", unknown) {
        notes.push(callees.replacen(": ", " ", 1));
        notes.push("if the code is right, give that method an `ensures` or `assignable` clause, in a sidecar if it is a library's".to_owned());
    }
    notes.extend(safe_rounds.map(|rounds| {
        match rounds {
            0 => "this run takes up a loop in a state that its invariants allow, which the real code may never reach"
                .to_owned(),
            _ => format!(
                "no real run fails within {rounds} rounds of each loop, so a loop's invariant is probably too weak"
            ),
        }
    }));
    notes.extend(
        safe_rounds.map(|_| "if the code is right, add a `loop_invariant` that rules these values out".to_owned()),
    );
    notes
}

fn list(title: &str, items: Vec<String>) -> Option<String> {
    let skipped =
        if [COUNTEREXAMPLE, NOT_RULED_OUT].contains(&title) { 0 } else { items.len().saturating_sub(MOST_LISTED) };
    (!items.is_empty())
        .then(|| format!("{title}: {}{}", if skipped > 0 { "..., " } else { "" }, items[skipped..].join(", ")))
}
