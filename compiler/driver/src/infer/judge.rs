//! A session as the judge of proposed specs.

use std::collections::HashMap;
use std::sync::Arc;

use jvouch_infer::{Fault, Judge, Question, Texts, tag_at};
use jvouch_ir::Procedure;
use jvouch_lower::{Obligation, Reading, Sliced, Unit};
use jvouch_prove::Verdict::Undecided;
use jvouch_prove::{Obstacle, Outcome, Solvers};
use jvouch_semantics::model::{self, Code, Span};
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{self as semantics, Database, Db};

use crate::{Error, Progress, Result, Session};

/// In statements. The budget does not bound the work that the mere size of a procedure makes.
const LARGEST_BRIEF_PROCEDURE: usize = 4000;

type Verdict = Arc<(Procedure, Outcome)>;

pub(super) struct SessionJudge<'a> {
    pub session: Session,
    /// An editor's buffers, which stand for their files under whatever is on trial.
    unsaved: &'a Texts,
    progress: Option<&'a dyn Progress>,
    /// The latest of each unit, under the brief budget and under the usual one.
    verdicts: HashMap<(Unit, bool), Verdict>,
    /// The units that were too large under `--verify=all`. No clause makes one smaller, so none is lowered again.
    oversized: HashMap<Unit, Fault>,
}

impl<'a> SessionJudge<'a> {
    pub fn new(session: Session, unsaved: &'a Texts, progress: Option<&'a dyn Progress>) -> SessionJudge<'a> {
        SessionJudge { session, unsaved, progress, verdicts: HashMap::new(), oversized: HashMap::new() }
    }
}

impl Judge for SessionJudge<'_> {
    type Error = Error;

    fn db(&self) -> &dyn Db {
        self.session.db()
    }

    fn load(&mut self, texts: &Texts) {
        self.session.replace_unsaved(&self.unsaved.clone().into_iter().chain(texts.clone()).collect());
    }

    fn verify_all(&mut self, is_on: bool) {
        self.session.set_verify(if is_on { semantics::Verify::All } else { semantics::Verify::Specified });
    }

    fn faults(&mut self, Question { units: part, is_brief, explains }: Question) -> Result<Vec<Fault>> {
        let snapshot = self.session.snapshot();
        let is_read = |file: &semantics::File| {
            let role = file.role(snapshot.db());
            part.is_none() && matches!(role, semantics::FileRole::Source | semantics::FileRole::Sidecar(_))
        };
        let files: Vec<_> = semantics::all_files(snapshot.db()).iter().copied().filter(is_read).collect();
        let of_file = |db: &Database, &file: &semantics::File| -> Vec<_> {
            let found = semantics::file_diagnostics(db, file);
            found.iter().map(|found| fault_of(db, file.path(db).as_str(), None, found)).collect()
        };
        let mut faults = snapshot.try_map(&files, of_file)?.concat();
        let units_of = |db: &Database, &file: &semantics::File| jvouch_lower::units(db, file).to_vec();
        let mut units = snapshot.try_map(semantics::source_files(snapshot.db()), units_of)?.concat();
        units.retain(|unit| part.is_none_or(|it| it.has(unit.class(), unit.method())));
        let verifies_all = semantics::options(snapshot.db()).verify == semantics::Verify::All;
        let skipped = units.extract_if(.., |unit| verifies_all && self.oversized.contains_key(unit));
        faults.extend(skipped.map(|unit| self.oversized[&unit].clone()));

        let options = jvouch_prove::Options { counterexamples: explains, is_brief, ..snapshot.prover_options() };
        let (solvers, verdicts, progress) = (snapshot.solvers(), &self.verdicts, self.progress);
        progress.inspect(|progress| progress.start("inferring", units.len()));
        let judged = snapshot.map(&units, |db, &unit| {
            progress.inspect(|progress| progress.step());
            judge(db, unit, verdicts.get(&(unit, is_brief)).filter(|_| !explains), solvers, &options)
        });
        for (unit, judged) in units.into_iter().zip(judged) {
            let (found, verdict) = judged.unwrap_or_else(|_| Ok((unprovable(snapshot.db(), unit), None)))?;
            let oversized = found.iter().find(|it| verifies_all && it.is_for_budget && verdict.is_none());
            self.oversized.extend(oversized.map(|it| (unit, it.clone())));
            faults.extend(found);
            self.verdicts.extend(verdict.map(|verdict| ((unit, is_brief), verdict)));
        }
        Ok(faults)
    }
}

fn judge(
    db: &Database,
    unit: Unit,
    earlier: Option<&Verdict>,
    solvers: &Solvers,
    options: &jvouch_prove::Options,
) -> Result<(Vec<Fault>, Option<Verdict>)> {
    if is_proved_by_slices(db, unit, solvers, options) {
        return Ok((Vec::new(), None));
    }
    let lowered = jvouch_lower::lower(db, unit);
    let of_specs = unit.method().into_iter().flat_map(|id| {
        semantics::method_specs(db, id)
            .diagnostics
            .iter()
            .chain(&semantics::body(db, semantics::body_owner(db, Owner::Method(id))).diagnostics)
    });
    let mut faults: Vec<_> =
        of_specs.chain(&lowered.diagnostics).map(|found| fault_of(db, &lowered.subject, Some(unit), found)).collect();
    let Some(procedure) = &lowered.procedure else { return Ok((faults, None)) };
    let mut size = 0;
    jvouch_ir::walk(&procedure.body, &mut |_| size += 1);
    if options.is_brief && size > LARGEST_BRIEF_PROCEDURE {
        let too_hard = fault(db, &lowered.subject, Some(unit), Code::Unsupported, lowered.span, [].into_iter());
        return Ok((vec![Fault { is_for_budget: true, ..too_hard }], None));
    }
    let verdict = match earlier.filter(|verdict| verdict.0 == *procedure) {
        Some(verdict) => verdict.clone(),
        None => match jvouch_prove::prove(procedure, solvers, options) {
            Ok(outcome) => Arc::new((procedure.clone(), outcome)),
            Err(error @ jvouch_prove::Error::Unavailable(_)) => return Err(Error::system(error.to_string())),
            Err(_) => return Ok((unprovable(db, unit), None)),
        },
    };
    let failures = verdict.1.failures.iter().map(|it| (it.obligation, Some(it)));
    for (id, failure) in failures.chain(verdict.1.vacuous.iter().map(|id| (*id, None))) {
        let Obligation { code, blame, clause, quote, .. } = lowered.obligations[id.0 as usize];
        let spans = [Some(blame), clause, quote].into_iter().flatten();
        let explained = failure.filter(|_| options.counterexamples);
        faults.push(Fault {
            is_for_budget: failure.is_some_and(|it| it.verdict == Undecided(Obstacle::Budget)),
            violated: clause,
            explanation: explained.map(|it| jvouch_explain::explain_failure(db, lowered, it)),
            ..fault(db, &lowered.subject, Some(unit), code, blame, spans)
        });
    }
    Ok((faults, Some(verdict)))
}

/// The cheap proof that a check tries first, of code that only the preconditions of its calls bind.
fn is_proved_by_slices(db: &Database, unit: Unit, solvers: &Solvers, options: &jvouch_prove::Options) -> bool {
    let is_proved = |Sliced { lowered, .. }: &Sliced| {
        let holds = |it| {
            jvouch_prove::prove(it, solvers, options).is_ok_and(|it| it.failures.is_empty() && it.vacuous.is_empty())
        };
        lowered.diagnostics.is_empty() && lowered.procedure.iter().all(holds)
    };
    let mut attempts = Reading::CHEAPEST_FIRST.into_iter().filter_map(|it| jvouch_lower::lower_slices(db, unit, it));
    attempts.any(|parts| parts.into_iter().all(|(_, it)| is_proved(it)))
}

/// A unit on which the verifier itself fails gets no proposal, and does not cost the others theirs.
fn unprovable(db: &Database, unit: Unit) -> Vec<Fault> {
    let span = semantics::class_name_span(db, unit.class());
    Vec::from_iter(
        span.map(|span| fault(db, &format!("{unit:?}"), Some(unit), Code::Unsupported, span, [].into_iter())),
    )
}

fn fault_of(db: &Database, subject: &str, unit: Option<Unit>, found: &model::Diagnostic) -> Fault {
    let spans = [found.span].into_iter().chain(found.labels.iter().map(|(span, _)| *span));
    fault(db, subject, unit, found.code, found.span, spans)
}

fn fault(
    db: &Database,
    subject: &str,
    unit: Option<Unit>,
    code: Code,
    blame: Span,
    mut spans: impl Iterator<Item = Span>,
) -> Fault {
    let clause = spans.find_map(|span| {
        let (file, range) = semantics::locate(db, span);
        tag_at(file.text(db), range.start().into())
    });
    Fault {
        subject: subject.to_owned(),
        class: unit.filter(|it| !matches!(it, Unit::StaticInitializers(_))).map(Unit::class),
        method: unit.and_then(Unit::method),
        code,
        is_for_budget: false,
        blame,
        violated: None,
        clause,
        explanation: None,
    }
}
