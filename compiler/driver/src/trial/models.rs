//! Inputs from the solver, in the tester's terms.

use jvouch_ir::{Procedure, Statement, Term};
use jvouch_lower::{Lowered, Shown, Subject, ValueKind};
use jvouch_prove::{Counterexample, Options, Solvers, Value, Verdict};

/// Values by the name of a parameter, or by `#object.field`. A reference is `#object`, and `#0` is null.
pub(super) type Model = Vec<(String, String)>;

fn spell(value: &Value, is_reference: bool) -> Option<String> {
    let real = |it: f64| format!("{it:?}").replace("inf", "Infinity");
    match value {
        Value::Int(number) if is_reference => Some(format!("#{number}")),
        Value::Int(number) => Some(number.to_string()),
        Value::Bool(it) => Some(it.to_string()),
        Value::Float32(it) => Some(real((*it).into())),
        Value::Float64(it) => Some(real(*it)),
        Value::Any => None,
    }
}

/// The state in which a counterexample enters its method.
pub(super) fn inputs(lowered: &Lowered, run: &Counterexample) -> Model {
    let mut model = Model::new();
    for (watch, values) in &run.trace {
        let (key, kind, values) = match (&lowered.shown[watch.0 as usize], values.as_slice()) {
            (Shown::Input(Subject::Named(name), kind), _) => (Some(name.clone()), kind, &values[..]),
            (Shown::InputField(Subject::Named(path), kind), [object, rest @ ..]) => {
                let field = path.rsplit('.').next().unwrap_or(path);
                (spell(object, true).map(|object| format!("{object}.{field}")), kind, rest)
            }
            _ => continue,
        };
        let is_reference = matches!(kind, ValueKind::Reference | ValueKind::Array { .. });
        let Some(value) = values.first().and_then(|it| spell(it, is_reference)) else { continue };
        if let (ValueKind::Array { of_references, .. }, [_, length, elements @ ..]) = (kind, values) {
            model.extend(spell(length, false).map(|it| (format!("{value}.length"), it)));
            let element = |(index, it)| Some((format!("{value}.{index}"), spell(it, *of_references)?));
            model.extend(elements.iter().enumerate().filter_map(element));
        }
        model.extend(key.map(|key| (key, value)));
    }
    model
}

/// An input that meets the precondition: the counterexample to the claim that none does.
pub(super) fn admitted_input(solvers: &Solvers, options: &Options, lowered: &Lowered) -> Option<Model> {
    let procedure = lowered.procedure.as_ref()?;
    let probe = |(at, statement): (usize, &Statement)| {
        if let Statement::Reachable(id) = statement { Some((at, *id)) } else { None }
    };
    let (at, obligation) = procedure.body.iter().enumerate().find_map(probe)?;
    let assumed = procedure.body[..at].iter().filter(|it| !matches!(it, Statement::Assert(..) | Statement::Check(..)));
    let body = assumed.cloned().chain([Statement::Assert(obligation, Term::bool(false))]).collect();
    let outcome = jvouch_prove::prove(&Procedure { body, ..procedure.clone() }, solvers, options).ok()?;
    match &outcome.failures.iter().find(|it| it.obligation == obligation)?.verdict {
        Verdict::Refuted(run) => Some(inputs(lowered, run)),
        Verdict::Undecided(_) => None,
    }
}
