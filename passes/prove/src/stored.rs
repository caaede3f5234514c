//! Outcomes in the cache, under a digest of the procedure, the prover, the solver and the options.

use blake3::{Hash, Hasher};
use jvouch_ir::{ObligationId, Procedure, WatchId};
use serde::{Deserialize, Serialize};

use crate::{Cost, Counterexample, Failure, Obstacle, Options, Outcome, Value, Verdict};

pub fn key(procedure: &Procedure, solver: &str, options: &Options) -> Hash {
    let Options { effort, seed, counterexamples, solver_only, is_brief, .. } = options;
    let header =
        format!("{} {solver} {effort} {seed} {counterexamples} {solver_only} {is_brief}\n", env!("PROVER_DIGEST"));
    Hasher::new().update(header.as_bytes()).update(&jvouch_ir::encode(procedure)).finalize()
}

#[derive(Serialize, Deserialize)]
struct Stored {
    failures: Vec<(u32, Result<Run, Obstacle>)>,
    vacuous: Vec<u32>,
}

type Run = (Vec<(u32, Vec<StoredValue>)>, Option<u32>);

/// A value in a form that JSON can hold, since JSON has no NaN and no large integers.
#[derive(Serialize, Deserialize)]
enum StoredValue {
    Bool(bool),
    Int(String),
    Float32(u32),
    Float64(u64),
    Any,
}

pub fn save(outcome: &Outcome) -> Vec<u8> {
    let value = |value: &Value| match value {
        Value::Bool(value) => StoredValue::Bool(*value),
        Value::Int(value) => StoredValue::Int(value.to_string()),
        Value::Float32(value) => StoredValue::Float32(value.to_bits()),
        Value::Float64(value) => StoredValue::Float64(value.to_bits()),
        Value::Any => StoredValue::Any,
    };
    let verdict = |verdict: &Verdict| match verdict {
        Verdict::Refuted(run) => {
            let trace = run.trace.iter().map(|(watch, values)| (watch.0, values.iter().map(value).collect()));
            Ok((trace.collect(), run.safe_rounds))
        }
        Verdict::Undecided(obstacle) => Err(*obstacle),
    };
    let failures = outcome.failures.iter().map(|it| (it.obligation.0, verdict(&it.verdict))).collect();
    serde_json::to_vec(&Stored { failures, vacuous: outcome.vacuous.iter().map(|it| it.0).collect() })
        .unwrap_or_default()
}

pub fn load(bytes: &[u8]) -> Option<Outcome> {
    let stored: Stored = serde_json::from_slice(bytes).ok()?;
    let value = |value: StoredValue| match value {
        StoredValue::Bool(value) => Value::Bool(value),
        StoredValue::Int(digits) => digits.parse().map_or(Value::Any, Value::Int),
        StoredValue::Float32(bits) => Value::Float32(f32::from_bits(bits)),
        StoredValue::Float64(bits) => Value::Float64(f64::from_bits(bits)),
        StoredValue::Any => Value::Any,
    };
    let refuted = |(trace, safe_rounds): Run| {
        let trace = trace.into_iter().map(|(watch, values)| (WatchId(watch), values.into_iter().map(value).collect()));
        Verdict::Refuted(Counterexample { trace: trace.collect(), safe_rounds })
    };
    let failure = |(id, verdict): (u32, Result<Run, Obstacle>)| Failure {
        obligation: ObligationId(id),
        verdict: verdict.map_or_else(Verdict::Undecided, refuted),
    };
    Some(Outcome {
        failures: stored.failures.into_iter().map(failure).collect(),
        vacuous: stored.vacuous.into_iter().map(ObligationId).collect(),
        invariants: Vec::new(),
        cost: Cost { cached: true, ..Cost::default() },
    })
}
