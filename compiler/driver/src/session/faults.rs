//! What is wrong with a file before any proof: its bytes, its Java and its specs.

use std::collections::HashSet;

use jvouch_diagnostics::{Diagnostic, Severity};
use jvouch_semantics::{self as semantics, Database, File};
use jvouch_syntax::SyntaxError;

use super::Converter;
use super::check::{Cancelled, Check, Depth};

impl Check<'_> {
    pub(super) fn find_static_faults(&mut self, files: &[File], proves: bool) -> Result<(), Cancelled> {
        let (converter, depth, snapshot) = (self.converter, self.request.depth, self.snapshot);
        let (garbled, uncompiled) = (&snapshot.garbled, &snapshot.uncompiled);
        // With no class files to tell which sources javac has read, only typing every body finds them.
        let types_all = snapshot.options().compiles_named_sources_only();
        let found = self.for_files("typing", files, |db, file| {
            let all =
                || semantics::file_diagnostics(db, file).into_iter().map(|found| converter.diagnostic(db, &found));
            if depth != Depth::Proofs && !uncompiled.contains(file.path(db)) || file.role(db).is_sidecar() {
                let unmappable = garbled.contains(file.path(db)).then(|| unmappable_character(db, converter, file));
                return unmappable.flatten().map_or_else(|| all().collect(), |found| vec![found]);
            }
            let mut found = Vec::from_iter(proves.then(|| unparsed_code(db, converter, file)).flatten());
            if types_all || semantics::has_specs(db, file) {
                found.extend(all().filter(|found| found.code.is_some()));
            }
            found
        })?;
        self.report.diagnostics.extend(found.into_iter().flatten());
        let db = &self.snapshot.db;
        let unread = files.iter().filter(|file| self.snapshot.with_unread_sidecar.contains(file.path(db)));
        self.report.diagnostics.extend(unread.map(|file| unread_sidecar(db, converter, *file)));
        Ok(())
    }

    /// Such a file has an error of its own, and its tree may hold members that nobody wrote.
    pub(super) fn drop_proofs_of_unparsed(&mut self, files: &[File]) {
        let db = &self.snapshot.db;
        let unparsed = files.iter().filter(|&&file| first_java_error(db, file).is_some());
        let paths: HashSet<_> = unparsed.map(|file| file.path(db)).collect();
        let is_there = |found: &Diagnostic| found.location.as_ref().is_some_and(|at| paths.contains(&at.source.path));
        self.report.diagnostics.retain(|found| found.subject.is_none() || !is_there(found));
    }
}

/// As in javac, one in a source counts wherever it stands. A sidecar's plain comments mean nothing.
fn unmappable_character(db: &Database, converter: &Converter, file: File) -> Option<Diagnostic> {
    let (is_sidecar, root) = (file.role(db).is_sidecar(), semantics::parse(db, file).root());
    let is_in_comment =
        |&at: &usize| root.token_at_offset((at as u32).into()).right_biased().is_some_and(|it| it.kind().is_trivia());
    let mut places = file.text(db).match_indices(char::REPLACEMENT_CHARACTER).map(|(at, _)| at);
    let (start, remedy) = match is_sidecar {
        true => (places.find(|at| !is_in_comment(at))?, "save this sidecar in UTF-8"),
        false => (places.next().unwrap_or_default(), "name the file's encoding with -encoding"),
    };
    let location = converter.source(db, file).locate(start..start + 1);
    Some(Diagnostic::error(format!("unmappable character: {remedy}")).at(location))
}

fn unread_sidecar(db: &Database, converter: &Converter, source: File) -> Diagnostic {
    let message = format!("{} is not read, since it is not on the spec path", source.path(db).with_extension("jml"));
    let notes = vec!["name the root folder of its package with --spec-path".into()];
    Diagnostic { notes, ..Diagnostic::new(Severity::Warning, message) }.at(converter.source(db, source).locate(0..0))
}

fn first_java_error(db: &Database, file: File) -> Option<&SyntaxError> {
    semantics::parse(db, file).errors.iter().find(|error| !error.in_spec)
}

/// javac may accept what we cannot parse, and such code could hide a call that a contract binds.
fn unparsed_code(db: &Database, converter: &Converter, file: File) -> Option<Diagnostic> {
    let error = first_java_error(db, file)?;
    let location = converter.source(db, file).locate(error.range.into());
    Some(Diagnostic::error(format!("cannot parse this: {}", error.message)).with_code("unsupported").at(location))
}
