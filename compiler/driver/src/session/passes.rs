//! The passes that follow typing, in their order. Only [`standing`] shares them.
//!
//! lowering (for each method, with the effects that it asks for) → proof → explanation
//!
//! Code with no spec goes through them first as slices, and whole only if those fail.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use jvouch_diagnostics::{Diagnostic, Severity};
use jvouch_ir::Procedure;
use jvouch_lower::{Lowered, Reading, Sliced, Unit};
use jvouch_prove::{Cost, Error, Outcome, Solvers};
use jvouch_semantics::model::{ClassId, FieldId};
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{Database, File};

use super::check::{Cancelled, Check, internal_error};
use super::jobs::{Interruption, guarded};
use super::{Converter, Shared, standing};
use crate::options::Dump;
use crate::report::ProofRecord;
use crate::{Report, Status};

/// How much of a unit a proof is about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Extent {
    Slices(Reading),
    Whole,
}

type Verdict = Arc<(Procedure, Outcome)>;

/// The last outcome of each method, which stands for as long as its procedure does.
#[derive(Default)]
pub(crate) struct Verdicts(Mutex<HashMap<(Unit, Extent), Verdict>>);

impl Verdicts {
    fn lock(&self) -> MutexGuard<'_, HashMap<(Unit, Extent), Verdict>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Each unit of the file that a spec may bind, by one of its members. If slices have proved it, the fields that they read.
    pub(crate) fn sliced_in(&self, db: &Database, file: File) -> Vec<(Owner, Option<Vec<FieldId>>)> {
        let is_proved = |(unit, Sliced { lowered, .. }): &(Unit, &Sliced), reading| {
            let verdict = self.lock().get(&(*unit, Extent::Slices(reading))).cloned();
            let proves = |it: &Procedure| verdict.is_some_and(|known| known.0 == *it && known.1.failures.is_empty());
            lowered.diagnostics.is_empty() && lowered.procedure.as_ref().is_none_or(proves)
        };
        let of_unit = |&unit: &Unit| {
            let parts = Reading::CHEAPEST_FIRST.into_iter().find_map(|reading| {
                jvouch_lower::lower_slices(db, unit, reading).filter(|all| all.iter().all(|it| is_proved(it, reading)))
            });
            Some((*unit.members(db).first()?, parts.map(|it| it[0].1.fields.clone())))
        };
        jvouch_lower::touched_units(db, file).iter().filter_map(of_unit).collect()
    }
}

impl Check<'_> {
    pub(super) fn prove(&mut self, proved: &[File]) -> Result<(), Cancelled> {
        // An editor, the report page and a dump show the methods that have nothing to prove too.
        let run = &self.snapshot.shared.options.run;
        let lists_all = self.request.only.is_some() || self.request.lists_all || run.dump.is_some();
        let units_of = |db: &Database, file| {
            let units = if lists_all { jvouch_lower::units(db, file) } else { jvouch_lower::touched_units(db, file) };
            if jvouch_semantics::has_specs(db, file) {
                jvouch_effects::called_in_specs(db, file);
            }
            units.iter().map(|&unit| (file, unit)).collect()
        };
        let units: Vec<(File, Unit)> = self.for_files::<Vec<_>>("listing", proved, units_of)?.concat();
        let options = self.snapshot.prover_options();
        let prover = Prover { shared: &self.snapshot.shared, converter: self.converter, options };
        for report in self.phase("proving", &units, |(file, _)| Some(*file), |db, (_, unit)| prover.unit(db, *unit))? {
            self.report.append(report?);
        }
        let exposed = |db: &Database, (): &()| {
            jvouch_lower::exposures_of_dependencies(db)
                .iter()
                .map(|it| prover.converter.diagnostic(db, it))
                .collect::<Vec<_>>()
        };
        let exposed = self.phase("dependencies", &[()], |()| None, exposed)?;
        self.report.diagnostics.extend(exposed.into_iter().flatten());
        if self.request.only.is_none() {
            let mut verdicts = self.snapshot.shared.verdicts.lock();
            let extents = || Reading::CHEAPEST_FIRST.map(Extent::Slices).into_iter().chain([Extent::Whole]);
            let keys = units.iter().flat_map(|&(_, unit)| extents().map(move |it| (unit, it)));
            *verdicts = keys.filter_map(|key| verdicts.remove_entry(&key)).collect();
        }
        Ok(())
    }
}

/// The inferred frames and throws of a top-level class and what it does with threads, for the builds that depend on it.
pub(crate) fn exported_effects(db: &Database, class: ClassId) -> String {
    let (effects, threads) = (jvouch_effects::export(db, class), jvouch_threads::export(db, class));
    if threads.is_empty() { effects.to_owned() } else { format!("{effects}\n{threads}") }
}

struct Prover<'a> {
    shared: &'a Shared,
    converter: &'a Converter,
    options: jvouch_prove::Options,
}

impl Prover<'_> {
    fn unit(&self, db: &Database, unit: Unit) -> Result<Report, Cancelled> {
        for reading in Reading::CHEAPEST_FIRST {
            if let Some(report) = self.by_slices(db, unit, reading)? {
                return Ok(report);
            }
        }
        self.report(db, (unit, Extent::Whole), jvouch_lower::lower(db, unit))
    }

    /// None if these slices do not prove the unit. A dump shows the whole.
    fn by_slices(&self, db: &Database, unit: Unit, reading: Reading) -> Result<Option<Report>, Cancelled> {
        let parts = self.shared.options.run.dump.is_none().then(|| jvouch_lower::lower_slices(db, unit, reading));
        let mut own = None;
        for (part, sliced) in parts.into_iter().flatten().flatten() {
            let report = self.report(db, (part, Extent::Slices(reading)), &sliced.lowered)?;
            if report.fault != Status::Accepted {
                return Ok(Some(report));
            }
            if report.diagnostics.iter().any(Diagnostic::is_error) {
                return Ok(None);
            }
            own.get_or_insert(report);
        }
        Ok(own)
    }

    fn report(&self, db: &Database, key @ (unit, _): (Unit, Extent), lowered: &Lowered) -> Result<Report, Cancelled> {
        let mut report = Report::default();
        report.diagnostics.extend(lowered.diagnostics.iter().map(|found| self.converter.diagnostic(db, found)));
        report.diagnostics.extend(lowered.assumptions.iter().map(|(span, what)| {
            Diagnostic::new(Severity::Note, what).with_code("assumption").at(self.converter.location(db, *span))
        }));
        if self.wanted_dump(&lowered.subject) == Some(Dump::Core) {
            let bodies = unit.members(db).into_iter().filter_map(|owner| jvouch_core::body(db, owner));
            report.output =
                bodies.map(|body| format!("{} {}\n", lowered.subject, jvouch_core::print(db, body))).collect();
        }
        let mut verdict = None;
        if let Some(procedure) = &lowered.procedure {
            let failure = match guarded(|| self.decide(db, key, lowered, procedure, &mut report)) {
                Ok(Ok(decided)) => {
                    verdict = Some(decided);
                    None
                }
                Ok(Err(Error::Cancelled)) | Err(Interruption::Cancelled) => return Err(Cancelled),
                Ok(Err(error @ (Error::Refused(_) | Error::Disagreement(_)))) => {
                    Some((Status::Internal, internal_error(&error.to_string())))
                }
                Ok(Err(error)) => Some((Status::System, Diagnostic::error(error.to_string()))),
                Err(Interruption::Panic(reason)) => Some((Status::Internal, internal_error(&reason))),
            };
            if let Some((fault, diagnostic)) = failure {
                report.fault = fault;
                report.diagnostics.push(diagnostic.at(self.converter.location(db, lowered.span)));
            }
        }
        for diagnostic in &mut report.diagnostics {
            diagnostic.subject = Some(lowered.subject.as_str().into());
        }
        let outcome = verdict.as_deref().map(|(_, outcome)| outcome);
        report.units.extend(standing::record(db, self.converter, (unit, lowered), outcome, &report.diagnostics));
        Ok(report)
    }

    fn decide(
        &self,
        db: &Database,
        key @ (_, extent): (Unit, Extent),
        lowered: &Lowered,
        procedure: &Procedure,
        report: &mut Report,
    ) -> Result<Arc<(Procedure, Outcome)>, Error> {
        let start = Instant::now();
        report.output += &self.dump(&lowered.subject, procedure, &self.shared.solvers)?;
        let remembered = self.shared.verdicts.lock().get(&key).cloned();
        let (verdict, fresh) = match remembered.filter(|verdict| verdict.0 == *procedure) {
            Some(verdict) => (verdict, false),
            None => {
                let counterexamples = self.options.counterexamples && extent == Extent::Whole;
                let options = jvouch_prove::Options { counterexamples, ..self.options.clone() };
                let outcome = jvouch_prove::prove(procedure, &self.shared.solvers, &options)?;
                let verdict = Arc::new((procedure.clone(), outcome));
                self.shared.verdicts.lock().insert(key, verdict.clone());
                (verdict, true)
            }
        };
        let outcome = &verdict.1;
        let explained = jvouch_explain::explain(db, lowered, outcome);
        let proved = outcome.failures.is_empty();
        assert!(proved || explained.iter().any(|found| !found.code.is_warning()), "a failed proof has no diagnostic");
        report.diagnostics.extend(explained.iter().map(|found| self.converter.diagnostic(db, found)));
        if let Cost { confirmed, unconfirmed: unconfirmed @ 1.., .. } = outcome.cost {
            let message = format!("cross-check: the solver confirmed {confirmed} steps, and gave up on {unconfirmed}");
            let location = self.converter.location(db, lowered.span);
            report.diagnostics.push(Diagnostic::new(Severity::Note, message).at(location));
        }
        report.proofs.push(ProofRecord {
            subject: lowered.subject.as_str().into(),
            proved,
            reused: !fresh || outcome.cost.cached,
            queries: if fresh { outcome.cost.queries } else { 0 },
            time: start.elapsed(),
        });
        Ok(verdict)
    }

    fn wanted_dump(&self, subject: &str) -> Option<Dump> {
        let flags = &self.shared.options.run;
        flags.dump.filter(|_| flags.dump_method.as_ref().is_none_or(|part| subject.contains(part)))
    }

    fn dump(&self, subject: &str, procedure: &Procedure, solvers: &Solvers) -> Result<String, Error> {
        Ok(match self.wanted_dump(subject) {
            None | Some(Dump::Core) => String::new(),
            Some(Dump::Ir) => jvouch_prove::dump_ir(procedure) + "\n",
            Some(Dump::Smt) => {
                let script = jvouch_prove::dump_smt(procedure, solvers, &self.options)?;
                format!("; {}\n{script}\n(reset)\n", subject.escape_debug())
            }
        })
    }
}
