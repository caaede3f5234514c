//! The open documents, their projects, and the latest findings for each file.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use crossbeam_channel::Sender;
use jvouch_diagnostics::{Diagnostic, Severity};
use jvouch_driver::{Report, Result, Session, UnitRecord};
use lsp_types::Uri;

use crate::project::{Checked, Extent, Project};
use crate::setup::Setup;
use crate::suggestions::Suggestions;

pub struct Document {
    /// As the editor spells it.
    pub uri: Uri,
    pub version: i32,
    pub text: String,
    pub suggestions: Suggestions,
    /// The origin of its project, or why it has none.
    project: Result<Utf8PathBuf, String>,
}

/// What is known of one file.
#[derive(Clone, Default, PartialEq)]
pub struct Findings {
    pub diagnostics: Vec<Diagnostic>,
    pub units: Vec<UnitRecord>,
}

struct Stored {
    findings: Findings,
    project: Utf8PathBuf,
    /// The revision for which its proofs are in.
    complete_at: Option<u64>,
}

pub struct Workspace {
    pub documents: BTreeMap<Utf8PathBuf, Document>,
    projects: BTreeMap<Utf8PathBuf, Project>,
    stored: BTreeMap<Utf8PathBuf, Stored>,
    last_edited: Option<Utf8PathBuf>,
    revision: u64,
    results: Sender<Checked>,
}

impl Workspace {
    pub fn new(results: Sender<Checked>) -> Workspace {
        let (documents, projects, stored) = Default::default();
        Workspace { documents, projects, stored, last_edited: None, revision: 0, results }
    }

    /// Call [`Workspace::reload`] next.
    pub fn open(&mut self, path: Utf8PathBuf, uri: Uri, version: i32, text: String) {
        self.stored.remove(&path);
        self.documents.insert(
            path.clone(),
            Document { uri, version, text, suggestions: <_>::default(), project: Err(String::new()) },
        );
        self.last_edited = Some(path);
    }

    /// Call [`Workspace::reload`] next.
    pub fn close(&mut self, path: &Utf8Path) {
        self.documents.remove(path);
        self.projects.values_mut().for_each(|project| project.session.set_unsaved(path, None));
    }

    pub fn change(&mut self, path: &Utf8Path, version: i32, text: String) {
        if let Some(document) = self.documents.get_mut(path) {
            (document.version, document.text) = (version, text);
            self.last_edited = Some(path.to_owned());
            self.share(path);
        }
    }

    /// Hands a document's text to every project that reads it.
    fn share(&mut self, path: &Utf8Path) {
        let document = &self.documents[path];
        for (origin, project) in &mut self.projects {
            if document.project.as_ref() == Ok(origin) || project.session.file(path).is_some() {
                project.session.set_unsaved(path, Some(document.text.clone()));
                project.is_dirty = true;
            }
        }
    }

    /// Catches up with the disk and the settings, and gives the files whose diagnostics that has changed.
    pub fn reload(&mut self) -> Vec<Utf8PathBuf> {
        let mut earlier = std::mem::take(&mut self.projects);
        let mut paths: Vec<_> = self.documents.keys().cloned().collect();
        paths.sort_by_key(|path| path.extension() == Some("jml"));
        for path in &paths {
            let project = self.adopt(path, &mut earlier).map_err(|error| error.message);
            self.documents.entry(path.clone()).and_modify(|document| document.project = project);
        }
        paths.iter().for_each(|path| self.share(path));
        let orphans = self.stored.extract_if(.., |_, stored| !self.projects.contains_key(&stored.project));
        let mut changed: Vec<_> = orphans.map(|(path, _)| path).collect();
        for (path, document) in &self.documents {
            if let Err(reason) = &document.project {
                let findings = Findings { diagnostics: vec![Diagnostic::error(reason)], units: Vec::new() };
                self.stored.insert(path.clone(), Stored { findings, project: <_>::default(), complete_at: None });
                changed.push(path.clone());
            }
        }
        changed.sort();
        changed.dedup();
        changed
    }

    /// Finds or opens a document's project. An `earlier` one stays warm if its settings are the same.
    fn adopt(&mut self, path: &Utf8Path, earlier: &mut BTreeMap<Utf8PathBuf, Project>) -> Result<Utf8PathBuf> {
        let reads_it = |project: &&Project| path.extension() == Some("jml") && project.session.file(path).is_some();
        let setup = match self.projects.values().chain(earlier.values()).find(reads_it) {
            Some(project) => project.setup.clone(),
            None => Setup::find(path, &self.documents[path].text)?,
        };
        let origin = setup.origin.clone();
        if !self.projects.contains_key(&origin) {
            let flags = setup.options()?.project;
            let is_same = |project: &Project| project.setup == setup && project.session.options().project == flags;
            let project = match earlier.remove(&origin).filter(is_same) {
                Some(mut project) => project.session.refresh().map(|_| project)?,
                None => Project::open(setup, self.results.clone())?,
            };
            self.projects.insert(origin.clone(), project);
        }
        Ok(origin)
    }

    pub fn start_checks(&mut self) {
        for project in self.projects.values_mut().filter(|project| project.is_dirty) {
            self.revision += 1;
            project.start_check(self.revision, self.last_edited.as_deref());
        }
    }

    fn project(&self, path: &Utf8Path) -> Option<&Project> {
        match self.documents.get(path) {
            Some(document) => self.projects.get(document.project.as_ref().ok()?),
            None => self.projects.values().find(|project| project.session.file(path).is_some()),
        }
    }

    pub fn session(&self, path: &Utf8Path) -> Option<&Session> {
        self.project(path).map(|project| &project.session)
    }

    pub fn findings(&self, path: &Utf8Path) -> Option<&Findings> {
        self.stored.get(path).map(|stored| &stored.findings)
    }

    /// Whether the findings for an open document are older than its project's state.
    pub fn is_being_checked(&self, path: &Utf8Path) -> bool {
        let complete_at = self.stored.get(path).and_then(|stored| stored.complete_at);
        let project = self.project(path).filter(|_| self.documents.contains_key(path));
        project.is_some_and(|project| project.is_dirty || complete_at != Some(project.revision))
    }

    /// Takes in a result unless it is stale, and gives the files to publish.
    pub fn record(&mut self, Checked { revision, extent, report }: Checked) -> Vec<Utf8PathBuf> {
        let is_current = |project: &&Project| project.revision == revision && !project.is_dirty;
        let Some(origin) = self.projects.values().find(is_current).map(|it| it.setup.origin.clone()) else {
            return Vec::new();
        };
        let own = self.documents.iter().filter(|(_, document)| document.project.as_ref() == Ok(&origin));
        let mut by_file = by_file(report, own.map(|(path, _)| path));
        for (path, _) in self.stored.iter().filter(|(_, stored)| stored.project == origin) {
            by_file.entry(path.clone()).or_default();
        }
        match &extent {
            Extent::Types(only) | Extent::File(only) => by_file.retain(|path, _| path == only),
            Extent::Project => {
                by_file.retain(|path, _| self.documents.get(path).is_none_or(|it| it.project.as_ref() == Ok(&origin)))
            }
        }
        let complete_at = Some(revision).filter(|_| !matches!(extent, Extent::Types(_)));
        let mut changed = Vec::new();
        for (path, findings) in by_file {
            let differs = match self.findings(&path) {
                Some(old) => {
                    *old != findings && (self.documents.contains_key(&path) || old.diagnostics != findings.diagnostics)
                }
                None => self.documents.contains_key(&path) || !findings.diagnostics.is_empty(),
            };
            changed.extend((differs || extent != Extent::Project).then(|| path.clone()));
            self.stored.insert(path, Stored { findings, project: origin.clone(), complete_at });
        }
        changed
    }
}

/// A fault with no place in a file, such as a missing solver, is shown in each open document.
fn by_file<'a>(report: Report, open: impl Iterator<Item = &'a Utf8PathBuf>) -> BTreeMap<Utf8PathBuf, Findings> {
    let shown = report.diagnostics.into_iter().filter(|found| found.severity != Severity::Note);
    let is_placed = |found: &Diagnostic| found.location.as_ref().and_then(crate::protocol::location).is_some();
    let (placed, mut general): (Vec<_>, Vec<_>) = shown.partition(is_placed);
    for found in &mut general {
        found.labels.extend(found.location.take().map(|location| (location, "in a library's spec".into())));
    }
    let with_general =
        |path: &Utf8PathBuf| (path.clone(), Findings { diagnostics: general.clone(), units: Vec::new() });
    let mut files: BTreeMap<_, _> = open.map(with_general).collect();
    for found in placed {
        let path = found.location.as_ref().map(|location| location.source.path.clone());
        files.entry(path.unwrap_or_default()).or_default().diagnostics.push(found);
    }
    for unit in report.units {
        files.entry(unit.location.source.path.clone()).or_default().units.push(unit);
    }
    files
}
