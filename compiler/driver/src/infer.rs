//! `jvouch infer`: a session as the judge of proposed specs.

use std::collections::HashMap;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use jvouch_diagnostics::Source;
use jvouch_infer::{Destination, Fault, Judge, Question, Scope, Texts, tag_at};
use jvouch_ir::Procedure;
use jvouch_lower::{Obligation, Unit};
use jvouch_prove::Verdict::Undecided;
use jvouch_prove::{Obstacle, Outcome, Solvers};
use jvouch_semantics::model::{self, Code, MethodId, Span};
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{self as semantics, Database, Db};

use crate::{Depth, Encoding, Error, Interruption, Options, Progress, Report, Request, Result, Session, files};

/// A file with the specs that were inferred for it.
pub struct Edit {
    pub path: Utf8PathBuf,
    /// Empty for a new sidecar.
    pub before: String,
    pub after: String,
    encoding: Encoding,
}

impl Edit {
    /// Replaces the file in one step, so that an interruption leaves it whole.
    pub fn write(&self) -> Result<()> {
        let path = self.path.canonicalize_utf8().unwrap_or_else(|_| self.path.clone());
        if self.encoding.decode(&std::fs::read(&path).unwrap_or_default()).0 != self.before {
            return Err(Error::rejected(format!("{} changed while its specs were being inferred", self.path)));
        }
        let permissions = path.metadata().map(|metadata| metadata.permissions());
        files::write_whole(&path, &self.encoding.encode(&self.after))?;
        permissions.map_or(Ok(()), |it| std::fs::set_permissions(&path, it).map_err(Error::cannot("write", &path)))
    }
}

/// What to infer specs for, and where they go.
#[derive(Clone, Debug, Default)]
pub struct Inference {
    /// The folder for sidecars, if the sources are to be left alone.
    pub sidecars: Option<Utf8PathBuf>,
    /// Files and lines. If there are any, only the methods there and their callees get specs.
    pub places: Vec<(Utf8PathBuf, usize)>,
}

/// Infers specs in a session of its own. Code that does not type check gets none, but a report.
pub fn infer(
    mut options: Options,
    inference: &Inference,
    progress: Option<&dyn Progress>,
) -> Result<std::result::Result<Vec<Edit>, Report>> {
    let sidecars = inference.sidecars.as_deref();
    options.require_sources()?;
    // Errors of null safety alone say nothing about a guess.
    options.project.verify.take_if(|it| *it == crate::options::Verify::Null);
    if options.verify() != crate::options::Verify::Specified {
        return Err(Error::usage("infer works under --verify=specified alone"));
    }
    if let Some(folder) = sidecars {
        options.project.spec_path.retain(|known| files::absolute(known) != files::absolute(folder));
        options.project.spec_path.insert(0, folder.to_owned());
    }
    let encoding = if sidecars.is_some() { Encoding::MarkedUtf8 } else { options.encoding()? };
    let mut session = Session::open(options)?;
    let files = semantics::source_files(session.db()).to_vec();
    let report = session
        .check(&Request { depth: Depth::Types, progress, ..Request::default() })
        .map_err(|_| Interruption::Cancelled)?;
    if report.status() != crate::Status::Accepted {
        return Ok(Err(report));
    }
    let destination = sidecars.map_or(Destination::Source, |folder| Destination::Sidecars(folder.to_owned()));
    let methods = inference.places.iter().map(|(path, line)| method_at(&session, path, *line));
    let methods = Some(methods.collect::<Result<Vec<_>>>()?).filter(|methods| !methods.is_empty());
    let mut judge = SessionJudge { session, progress, unsaved: &Texts::new(), verdicts: HashMap::new() };
    let texts = jvouch_infer::infer(&mut judge, &Scope { files, methods }, &destination)?;
    judge.load(&Texts::new());
    let edit = |(path, after): (Utf8PathBuf, String)| {
        let before = judge.session.file(&path).map_or("", |file| file.text(judge.db()));
        Edit { before: before.to_owned(), path, after, encoding }
    };
    Ok(Ok(texts.into_iter().map(edit).collect()))
}

/// The text of one of an editor's buffers, with inferred specs added. All paths are absolute.
pub fn infer_unsaved(mut options: Options, unsaved: &Texts, path: &Utf8Path) -> Result<String> {
    options.project.verify = None;
    let mut judge =
        SessionJudge { session: Session::open(options)?, unsaved, progress: None, verdicts: HashMap::new() };
    judge.load(&Texts::new());
    let file = judge.session.file(path).ok_or_else(|| Error::usage(format!("{path} is no source of the project")))?;
    let typed = judge.session.check(&Request { depth: Depth::Types, ..Request::default() });
    if typed.map_err(|_| Interruption::Cancelled)?.status() != crate::Status::Accepted {
        return Err(Error::rejected("specs are inferred only once the project has no errors of Java or of its specs"));
    }
    let before = file.text(judge.db()).to_owned();
    Ok(jvouch_infer::infer(&mut judge, &Scope { files: vec![file], methods: None }, &Destination::Source)?
        .remove(path)
        .unwrap_or(before))
}

fn method_at(session: &Session, path: &Utf8Path, line: usize) -> Result<MethodId> {
    let (db, missing) = (session.db(), || Error::usage(format!("no method of the sources at {path}:{line}")));
    let file = session.file(path).ok_or_else(missing)?;
    let source = Source::new(path, file.text(db));
    let covers = |anchor| {
        let end = semantics::syntax(db, anchor).text_range().len().into();
        let range = semantics::locate(db, Span { anchor, start: 0, end }).1;
        (source.position(range.start().into()).line..=source.position(range.end().into()).line).contains(&line)
    };
    let methods = semantics::named_classes_in(db, file)
        .iter()
        .filter_map(|id| semantics::class(db, *id))
        .flat_map(|it| &it.methods);
    let mut written = methods.filter(|it| !it.flags.contains(model::Flags::IMPLICIT));
    written.find(|it| it.anchor.is_some_and(covers)).map(|it| it.id).ok_or_else(missing)
}

type Verdict = Arc<(Procedure, Outcome)>;

struct SessionJudge<'a> {
    session: Session,
    /// An editor's buffers, which stand for their files under whatever is on trial.
    unsaved: &'a Texts,
    progress: Option<&'a dyn Progress>,
    /// The latest of each unit, under the brief budget and under the usual one.
    verdicts: HashMap<(Unit, bool), Verdict>,
}

impl Judge for SessionJudge<'_> {
    type Error = Error;

    fn db(&self) -> &dyn Db {
        self.session.db()
    }

    fn load(&mut self, texts: &Texts) {
        self.session.replace_unsaved(&self.unsaved.clone().into_iter().chain(texts.clone()).collect());
    }

    fn faults(&mut self, question: Question) -> Result<Vec<Fault>> {
        let snapshot = self.session.snapshot();
        let is_users = |file: &semantics::File| {
            matches!(file.role(snapshot.db()), semantics::FileRole::Source | semantics::FileRole::Sidecar(_))
        };
        let files: Vec<_> = semantics::all_files(snapshot.db()).iter().copied().filter(is_users).collect();
        let sources = semantics::source_files(snapshot.db());
        let (mut faults, units) = match question {
            Question::Trial(methods) => (Vec::new(), methods.iter().copied().map(Unit::Method).collect()),
            Question::BriefBuild | Question::Build => {
                let of_file = |db: &Database, &file: &semantics::File| -> Vec<_> {
                    let found = semantics::file_diagnostics(db, file);
                    found.iter().map(|found| fault_of(db, file.path(db).as_str(), None, found)).collect()
                };
                let units = |db: &Database, &file: &semantics::File| jvouch_lower::units(db, file).to_vec();
                (snapshot.try_map(&files, of_file)?.concat(), snapshot.try_map(sources, units)?.concat())
            }
        };
        let is_brief = !matches!(question, Question::Build);
        let options = jvouch_prove::Options { counterexamples: false, is_brief, ..snapshot.prover_options() };
        let (solvers, verdicts, progress) = (snapshot.solvers(), &self.verdicts, self.progress);
        progress.inspect(|progress| progress.start("inferring", units.len()));
        let judged = snapshot.map(&units, |db, &unit| {
            progress.inspect(|progress| progress.step());
            judge(db, unit, verdicts.get(&(unit, is_brief)), solvers, &options)
        });
        for (unit, judged) in units.into_iter().zip(judged) {
            let (found, verdict) = judged.unwrap_or_else(|_| Ok((unprovable(snapshot.db(), unit), None)))?;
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
    let verdict = match earlier.filter(|verdict| verdict.0 == *procedure) {
        Some(verdict) => verdict.clone(),
        None => match jvouch_prove::prove(procedure, solvers, options) {
            Ok(outcome) => Arc::new((procedure.clone(), outcome)),
            Err(error @ jvouch_prove::Error::Unavailable(_)) => return Err(Error::system(error.to_string())),
            Err(_) => return Ok((unprovable(db, unit), None)),
        },
    };
    let failures = verdict.1.failures.iter().map(|it| (it.obligation, it.verdict == Undecided(Obstacle::Budget)));
    for (id, is_for_budget) in failures.chain(verdict.1.vacuous.iter().map(|id| (*id, false))) {
        let Obligation { code, blame, clause, quote, .. } = lowered.obligations[id.0 as usize];
        let spans = [Some(blame), clause, quote].into_iter().flatten();
        faults.push(Fault { is_for_budget, ..fault(db, &lowered.subject, Some(unit), code, blame, spans) });
    }
    Ok((faults, Some(verdict)))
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
        class: unit.map(Unit::class),
        method: unit.and_then(Unit::method),
        code,
        is_for_budget: false,
        blame,
        clause,
    }
}
