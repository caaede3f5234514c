//! `jvouch check --replay`: runs each counterexample, to tell wrong code from a spec that is too weak.

use jvouch_diagnostics::Diagnostic;
use jvouch_lower::{Unit, lower, units};
use jvouch_prove::{Options, Solvers, Verdict};
use jvouch_semantics::model::MethodId;
use jvouch_semantics::{self as semantics, Database};

use super::jvm::{self, Budget, Trial};
use super::models::{self, Model};
use super::plan::{Plan, obstacle};
use crate::compile::Checked;
use crate::{Converter, Report, Result, Session};

const BUDGET: Budget = Budget { seed: 0, runs: 100, milliseconds: 2000 };
/// The obligations whose breach a run does not show.
const INVISIBLE: [&str; 2] = ["frame", "overflow"];

/// A counterexample, with the index of its diagnostic.
type Refutation = (usize, MethodId, Model);

fn refutations(
    solvers: &Solvers,
    options: &Options,
    db: &Database,
    id: MethodId,
    reported: &[Diagnostic],
) -> Vec<Refutation> {
    let (lowered, converter) = (lower(db, Unit::Method(id)), Converter::default());
    let has_errors = reported.iter().any(|it| it.is_error() && it.subject.as_deref() == Some(&lowered.subject));
    let procedure = lowered.procedure.as_ref().filter(|_| has_errors);
    let outcome = procedure.and_then(|it| jvouch_prove::prove(it, solvers, options).ok());
    let refutation = |failure: &jvouch_prove::Failure| {
        let Verdict::Refuted(run) = &failure.verdict else { return None };
        let shown = converter.diagnostic(db, &jvouch_explain::explain_failure(db, lowered, failure));
        let index = reported
            .iter()
            .position(|it| (&it.location, &it.message, &it.notes) == (&shown.location, &shown.message, &shown.notes))?;
        Some((index, id, models::inputs(lowered, run)))
    };
    outcome.iter().flat_map(|it| &it.failures).filter_map(refutation).collect()
}

/// Adds to each refuted obligation of the report what running its counterexample shows.
pub fn replay(session: &Session, report: &mut Report) -> Result<()> {
    if report.proofs.iter().all(|it| it.proved) {
        return Ok(());
    }
    let (db, snapshot) = (session.db(), session.snapshot());
    let all = semantics::source_files(db).iter().flat_map(|file| units(db, *file));
    let methods: Vec<MethodId> =
        all.filter_map(|it| if let Unit::Method(id) = it { Some(*id) } else { None }).collect();
    let (solvers, prover) = (snapshot.solvers(), snapshot.prover_options());
    let mut refuted =
        snapshot.try_map(&methods, |db, &id| refutations(solvers, &prover, db, id, &report.diagnostics))?.concat();
    if refuted.is_empty() {
        return Ok(());
    }
    let Some(checked) = Checked::compile(session, report)? else { return Ok(()) };
    refuted.retain(|(index, id, _)| {
        let found = &mut report.diagnostics[*index];
        let is_invisible = found.code.is_some_and(|it| INVISIBLE.contains(&it));
        let obstacle = obstacle(db, &checked, *id).or(is_invisible.then_some("no run shows this kind of fault"));
        found.notes.extend(obstacle.map(|reason| format!("replay: not run: {reason}")));
        obstacle.is_none()
    });
    let mut plan = Plan::new(db, &checked).for_replay();
    refuted.iter().for_each(|(_, id, model)| plan.job(*id, [model.clone()]));
    let trials =
        report.timed("replaying", || jvm::run(session.options(), &checked, &plan.text, refuted.len(), BUDGET))?;
    let skipped = checked.skipped(session);
    for ((index, ..), trial) in refuted.iter().zip(trials) {
        let found = &mut report.diagnostics[*index];
        let places = || found.labels.iter().map(|(at, _)| at).chain(&found.location);
        let overlaps = |note: &jvouch_diagnostics::Location| {
            places().any(|at| at.source.path == note.source.path && at.start().line == note.start().line)
        };
        let can_run = !skipped.iter().filter_map(|it| it.location.as_ref()).any(overlaps);
        found.notes.push(format!("replay: {}", conclusion(&trial, can_run)));
    }
    Ok(())
}

fn conclusion(trial: &Trial, clause_can_run: bool) -> String {
    match trial {
        Trial { failure: Some(failure), .. } => {
            let input = if failure.is_faithful { "" } else { ", on another input" };
            format!("the code really fails{input}: {} in: {}", failure.message, failure.statements.join(" "))
        }
        Trial { obstacle: Some(obstacle), .. } => format!("no answer: {obstacle}"),
        Trial { faithful: 0, .. } => "not run: this input could not be built".into(),
        _ if !clause_can_run => "no answer: the clause cannot run".into(),
        _ => "the code did not fail, so a callee's contract or an invariant may be too weak".into(),
    }
}
