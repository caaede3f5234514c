//! Null safety by types: for the code that `--verify=null` adds, and for what proofs of specs assume from types.

use std::collections::HashSet;
use std::time::Instant;

use jvouch_diagnostics::{Diagnostic, Location, Severity};
use jvouch_lower::Lowered;
use jvouch_nullness::{self as nullness, Findings, View};
use jvouch_prove::Error;
use jvouch_semantics::model::{self, ClassId, Code, FieldId, Span};
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{self as semantics, Database, File};

use super::{Cancelled, Check, internal_error};
use crate::options::Verify;
use crate::report::ProofRecord;
use crate::session::{Converter, Snapshot};
use crate::{Report, Status};

impl Check<'_> {
    pub(super) fn check_nulls(&mut self, files: &[File], has_specs: bool) -> Result<(), Cancelled> {
        let (snapshot, mut jobs) = (self.snapshot, Vec::new());
        if has_specs {
            let checked: HashSet<File> = self
                .phase("null types", &[()], |()| None, |db, ()| nullness::checked_files(db))?
                .into_iter()
                .flatten()
                .collect();
            jobs.extend(files.iter().filter(|it| checked.contains(it)).map(|it| (*it, View::Strict)));
        }
        jobs.extend(
            files.iter().filter(|_| snapshot.options().verify() == Verify::Null).map(|it| (*it, View::Lenient)),
        );
        let (shared, converter, options) = (&snapshot.shared, self.converter, snapshot.prover_options());
        let checker = Checker {
            solvers: &shared.solvers,
            converter,
            options,
            lists_assumptions: snapshot.options().run.assumptions,
        };
        for report in
            self.phase("null safety", &jobs, |it| Some(it.0), |db, (file, view)| checker.file(db, *file, *view))?
        {
            let mut report = report?;
            // The rules for contracts, or the other view, may have found the same fault.
            let found = self.report.diagnostics.iter().filter(|it| is_null_error(it) && !report.diagnostics.is_empty());
            let known: HashSet<_> = found.filter_map(line_of).collect();
            report.diagnostics.retain(|it| !is_null_error(it) || line_of(it).is_none_or(|it| !known.contains(&it)));
            self.report.append(report);
        }
        self.report
            .diagnostics
            .iter_mut()
            .filter(|it| is_null_error(it))
            .for_each(|it| tolerate_if_suppressed(snapshot, it));
        Ok(())
    }
}

fn is_null_error(found: &Diagnostic) -> bool {
    found.is_error() && found.code == Some("null")
}

fn line_of(found: &Diagnostic) -> Option<(camino::Utf8PathBuf, usize)> {
    let Location { source, range } = found.location.as_ref()?;
    Some((source.path.clone(), source.text[..range.start].rfind(['\n', '\r']).unwrap_or(0)))
}

fn tolerate_if_suppressed(snapshot: &Snapshot, found: &mut Diagnostic) {
    let Some(at) = found.location.clone().filter(|it| it.source.text.contains("NullAway")) else { return };
    let file = snapshot.db.file(&at.source.path);
    if file.is_some_and(|it| nullness::suppression_at(&snapshot.db, it, (at.range.start as u32).into()).is_some()) {
        *found = Diagnostic {
            subject: found.subject.take(),
            ..assumption(format!("this error is suppressed: {}", found.message), at)
        };
    }
}

fn assumption(what: String, at: Location) -> Diagnostic {
    Diagnostic::new(Severity::Note, what).with_code("assumption").at(at)
}

struct Checker<'a> {
    solvers: &'a jvouch_prove::Solvers,
    converter: &'a Converter,
    options: jvouch_prove::Options,
    lists_assumptions: bool,
}

impl Checker<'_> {
    fn file(&self, db: &Database, file: File, view: View) -> Result<Report, Cancelled> {
        let mut report = Report::default();
        for &class in semantics::classes_in(db, file) {
            let members = semantics::owners(db, class).iter().map(|it| it.owner);
            let members: Vec<Owner> =
                members.filter(|it| view == View::Lenient || nullness::is_strictly_checked(db, *it)).collect();
            let first = report.diagnostics.len();
            if jvouch_contracts::trust(db, class, None).is_none() {
                if view == View::Lenient || nullness::rests_on_source(db) {
                    self.add(db, nullness::class_findings(db, class, view), &mut report);
                }
                self.list_injected(db, class, &mut report);
            }
            for owner in members {
                self.member(db, owner, view, &mut report)?;
            }
            let unnamed = report.diagnostics[first..].iter_mut().filter(|it| it.subject.is_none());
            unnamed.for_each(|it| it.subject = Some(semantics::qualified_name(db, class).into()));
        }
        Ok(report)
    }

    /// The fields that the rules for contracts take to be non-null, and that no constructor need set.
    fn list_injected(&self, db: &Database, class: ClassId, report: &mut Report) {
        let count =
            semantics::class(db, class).filter(|_| self.lists_assumptions).map_or(0, |it| it.fields.len() as u32);
        for id in
            (0..count).map(|index| FieldId { class, index }).filter(|it| jvouch_contracts::is_non_null_field(db, *it))
        {
            let assumed = semantics::name_span(db, Owner::Field(id)).zip(nullness::injection(db, id));
            report.diagnostics.extend(assumed.map(|it| self.assumed(db, it)));
        }
    }

    fn assumed(&self, db: &Database, (span, what): (Span, &str)) -> Diagnostic {
        assumption(what.replacen("{}", &semantics::quote(db, span), 1), self.converter.location(db, span))
    }

    fn add(&self, db: &Database, found: &Findings, report: &mut Report) {
        report.diagnostics.extend(found.mismatches.iter().map(|it| self.converter.diagnostic(db, it)));
        report
            .diagnostics
            .extend(found.assumptions.iter().filter(|_| self.lists_assumptions).map(|it| self.assumed(db, *it)));
    }

    fn member(&self, db: &Database, owner: Owner, view: View, report: &mut Report) -> Result<(), Cancelled> {
        let member = if let Owner::Method(id) = owner { Some(id) } else { None };
        let is_marked = || view == View::Lenient && nullness::is_marked(db, owner.class(), member);
        let skipped = |what: &'static str| {
            semantics::name_span(db, owner)
                .filter(|_| self.lists_assumptions && is_marked())
                .map(|it| self.assumed(db, (it, what)))
        };
        if jvouch_contracts::trust(db, owner.class(), member).is_some() {
            report.diagnostics.extend(skipped("`{}` is null safe: it is suppressed or excluded"));
            return Ok(());
        }
        let Some((body, _)) = jvouch_contracts::code_of(db, owner).and_then(|_| semantics::member_code(db, owner))
        else {
            return Ok(());
        };
        if let Some(fault) = body.diagnostics.iter().find(|it| it.code == Code::Java) {
            let mut refusal = model::Diagnostic::new(
                Code::Unsupported,
                fault.span,
                "this code needs a proof, but jvouch cannot type it",
            );
            refusal.notes.push(fault.message.clone());
            report.diagnostics.extend(is_marked().then(|| self.converter.diagnostic(db, &refusal)));
            return Ok(());
        }
        let Some(found) = nullness::findings(db, owner, view) else { return Ok(()) };
        self.add(db, found, report);
        let is_suppressed = |need: &nullness::Need| {
            let (file, range) = semantics::locate(db, need.blame);
            nullness::suppression_at(db, file, range.start()).is_some()
        };
        if found.needs.iter().all(is_suppressed) {
            let listed = found.needs.iter().filter(|_| self.lists_assumptions);
            report.diagnostics.extend(
                listed.map(|it| self.assumed(db, (it.blame, &format!("this error is suppressed: {}", it.message)))),
            );
            return Ok(());
        }
        Lowered::of_needs(db, owner, view).iter().try_for_each(|it| self.prove(db, it, view, report))
    }

    fn prove(&self, db: &Database, lowered: &Lowered, view: View, report: &mut Report) -> Result<(), Cancelled> {
        // Null checks are plentiful, and a hard one is better mended by a test in the code than by a long search.
        let options = jvouch_prove::Options { is_brief: view == View::Lenient, ..self.options.clone() };
        let (start, mut found) = (Instant::now(), lowered.diagnostics.clone());
        match lowered.procedure.as_ref().map(|it| jvouch_prove::prove(it, self.solvers, &options)) {
            Some(Ok(outcome)) => {
                found.extend(
                    jvouch_explain::explain(db, lowered, &outcome).into_iter().filter(|it| !it.code.is_warning()),
                );
                let (subject, proved) = (lowered.subject.as_str().into(), outcome.failures.is_empty());
                report.proofs.push(ProofRecord {
                    subject,
                    proved,
                    reused: outcome.cost.cached,
                    queries: outcome.cost.queries,
                    time: start.elapsed(),
                });
            }
            Some(Err(Error::Cancelled)) => return Err(Cancelled),
            Some(Err(error)) => {
                let is_ours = matches!(error, Error::Refused(_) | Error::Disagreement(_));
                let failure =
                    if is_ours { internal_error(&error.to_string()) } else { Diagnostic::error(error.to_string()) };
                report.fault = if is_ours { Status::Internal } else { Status::System };
                report.diagnostics.push(failure.at(self.converter.location(db, lowered.span)));
            }
            None => {}
        }
        let named =
            |it| Diagnostic { subject: Some(lowered.subject.as_str().into()), ..self.converter.diagnostic(db, it) };
        report.diagnostics.extend(found.iter().map(named));
        Ok(())
    }
}
