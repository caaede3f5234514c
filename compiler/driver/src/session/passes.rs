//! The passes that follow typing, in their order. Only [`standing`] shares them.
//!
//! lowering (for each method, with the effects that it asks for) → proof → explanation

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use jvouch_diagnostics::{Diagnostic, Severity};
use jvouch_ir::Procedure;
use jvouch_lower::{Lowered, Unit};
use jvouch_prove::{Cost, Error, Outcome, Solvers};
use jvouch_semantics::model::ClassId;
use jvouch_semantics::{Database, File};

use super::check::{Cancelled, Check, internal_error};
use super::jobs::{Interruption, guarded};
use super::{Converter, Shared, standing};
use crate::options::Dump;
use crate::report::ProofRecord;
use crate::{Report, Status};

/// The last outcome of each method, which stands for as long as its procedure does.
#[derive(Default)]
pub(super) struct Verdicts(Mutex<HashMap<Unit, Arc<(Procedure, Outcome)>>>);

impl Verdicts {
    fn lock(&self) -> MutexGuard<'_, HashMap<Unit, Arc<(Procedure, Outcome)>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Check<'_> {
    pub(super) fn prove(&mut self, proved: &[File]) -> Result<(), Cancelled> {
        // An editor, the report page and a dump show the methods that have nothing to prove too.
        let run = &self.snapshot.shared.options.run;
        let lists_all = self.request.only.is_some() || self.request.lists_all || run.dump.is_some();
        let units_of = |db: &Database, file| {
            let units =
                if lists_all || jvouch_lower::is_touched(db, file) { jvouch_lower::units(db, file) } else { &[] };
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
            *verdicts = units.iter().filter_map(|(_, unit)| verdicts.remove_entry(unit)).collect();
        }
        Ok(())
    }
}

/// The inferred frames and throws of a top-level class, for the builds that depend on it.
pub(crate) fn exported_effects(db: &Database, class: ClassId) -> String {
    jvouch_effects::export(db, class).to_owned()
}

struct Prover<'a> {
    shared: &'a Shared,
    converter: &'a Converter,
    options: jvouch_prove::Options,
}

impl Prover<'_> {
    fn unit(&self, db: &Database, unit: Unit) -> Result<Report, Cancelled> {
        let lowered = jvouch_lower::lower(db, unit);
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
            let failure = match guarded(|| self.decide(db, unit, lowered, procedure, &mut report)) {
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
        unit: Unit,
        lowered: &Lowered,
        procedure: &Procedure,
        report: &mut Report,
    ) -> Result<Arc<(Procedure, Outcome)>, Error> {
        let start = Instant::now();
        report.output += &self.dump(&lowered.subject, procedure, &self.shared.solvers)?;
        let remembered = self.shared.verdicts.lock().get(&unit).cloned();
        let (verdict, fresh) = match remembered.filter(|verdict| verdict.0 == *procedure) {
            Some(verdict) => (verdict, false),
            None => {
                let outcome = jvouch_prove::prove(procedure, &self.shared.solvers, &self.options)?;
                let verdict = Arc::new((procedure.clone(), outcome));
                self.shared.verdicts.lock().insert(unit, verdict.clone());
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
