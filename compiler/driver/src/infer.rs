//! `jvouch infer`.

mod judge;
mod runs;

use camino::{Utf8Path, Utf8PathBuf};
use judge::SessionJudge;
use jvouch_diagnostics::Source;
use jvouch_infer::{Destination, Inferred, Judge, Runs, Scope, Texts};
use jvouch_semantics as semantics;
use jvouch_semantics::model::{self, MethodId, Span};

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
    /// The folder that `--record-runs` named.
    pub runs: Option<Utf8PathBuf>,
    pub proposes_all: bool,
    /// Whether the edits will be made, so that the report should number the lines as they are afterwards.
    pub will_write: bool,
}

/// Infers specs in a session of its own. The report lists likely bugs, or why code that does not type check gets none.
pub fn infer(
    mut options: Options,
    inference: &Inference,
    progress: Option<&dyn Progress>,
) -> Result<(Vec<Edit>, Report)> {
    let sidecars = inference.sidecars.as_deref();
    options.require_sources()?;
    // The search sets what is verified by itself.
    if options.project.verify.take() == Some(crate::options::Verify::None) {
        return Err(Error::usage("infer cannot work under --verify=none"));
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
        return Ok((Vec::new(), report));
    }
    let destination = sidecars.map_or(Destination::Source, |folder| Destination::Sidecars(folder.to_owned()));
    let methods = inference.places.iter().map(|(path, line)| method_at(&session, path, *line));
    let methods = Some(methods.collect::<Result<Vec<_>>>()?).filter(|methods| !methods.is_empty());
    let runs = inference.runs.as_deref().map(|folder| runs::read(&session, folder)).transpose()?.unwrap_or_default();
    let scope = Scope { files, methods, proposes_all: inference.proposes_all, runs, destination };
    let unsaved = Texts::new();
    let mut judge = SessionJudge::new(session, &unsaved, progress);
    let Inferred { texts, likely_bugs } = jvouch_infer::infer(&mut judge, &scope)?;
    judge.load(&Texts::new());
    let edit = |(path, after): (Utf8PathBuf, String)| {
        let before = judge.session.file(&path).map_or("", |file| file.text(judge.db()));
        Edit { before: before.to_owned(), path, after, encoding }
    };
    let edits: Vec<_> = texts.into_iter().map(edit).collect();
    let written = if inference.will_write { &edits[..] } else { &[] };
    let diagnostics = likely_bugs.into_iter().filter_map(|bug| runs::warning(&judge.session, bug, written)).collect();
    Ok((edits, Report { diagnostics, ..Report::default() }))
}

/// The text of one of an editor's buffers, with inferred specs added. All paths are absolute.
pub fn infer_unsaved(mut options: Options, unsaved: &Texts, path: &Utf8Path) -> Result<String> {
    options.project.verify = None;
    let mut judge = SessionJudge::new(Session::open(options)?, unsaved, None);
    judge.load(&Texts::new());
    let file = judge.session.file(path).ok_or_else(|| Error::usage(format!("{path} is no source of the project")))?;
    let typed = judge.session.check(&Request { depth: Depth::Types, ..Request::default() });
    if typed.map_err(|_| Interruption::Cancelled)?.status() != crate::Status::Accepted {
        return Err(Error::rejected("specs are inferred only once the project has no errors of Java or of its specs"));
    }
    let before = file.text(judge.db()).to_owned();
    let (runs, destination) = (Runs::default(), Destination::Source);
    let scope = Scope { files: vec![file], methods: None, proposes_all: false, runs, destination };
    Ok(jvouch_infer::infer(&mut judge, &scope)?.texts.remove(path).unwrap_or(before))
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
