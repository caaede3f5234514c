//! The records of runs, and the likely bugs that they lead to.

use std::io::ErrorKind;

use camino::Utf8Path;
use jvouch_diagnostics::{Diagnostic, Position, Severity, Source};
use jvouch_infer::{LikelyBug, Runs};
use jvouch_runtime::recording::{Layout, Refusal, Summary};
use jvouch_semantics::{self as semantics, Database, File};

use super::Edit;
use crate::{Error, Result, Session};

const REMEDY: &str = "build with --record-runs and run the program again, or delete the record";

/// The records of the sources. Those of other classes, such as tests, are left alone.
pub(super) fn read(session: &Session, folder: &Utf8Path) -> Result<Runs> {
    if !folder.is_dir() {
        return Err(Error::usage(format!("no such folder of runs: {folder}")));
    }
    let of_file = |db: &Database, &file: &File| -> Result<Vec<Summary>> {
        let Some(layout) = Layout::of(db, file) else { return Ok(Vec::new()) };
        let path = folder.join(&layout.file_name);
        let record = match std::fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            other => other.map_err(Error::cannot("read", &path))?,
        };
        let why = |refusal| match refusal {
            Refusal::Damaged => "is damaged".to_owned(),
            Refusal::OtherVersion => "is of another version of jvouch".to_owned(),
            Refusal::Outdated => format!("is outdated, since {} has changed", file.path(db)),
        };
        layout.read(&record).map_err(|it| Error::rejected(format!("the record {path} {}: {REMEDY}", why(it))))
    };
    let summaries = session.snapshot().try_map(semantics::source_files(session.db()), of_file)?;
    let runs: Runs = summaries.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    let none = || format!("{folder} has no record of these sources: build them with --record-runs, and run them");
    if runs.is_empty() { Err(Error::rejected(none())) } else { Ok(runs) }
}

/// The number that a line has after an edit, which only inserts lines and comments.
fn moved(edit: &Edit, line: usize) -> usize {
    let (mut before, mut inserted) = (edit.before.lines().take(line).peekable(), 0);
    for text in edit.after.lines() {
        match before.peek() {
            None => break,
            Some(own) if *own != text && text.trim_start().starts_with("//@ ") => inserted += 1,
            Some(_) => _ = before.next(),
        }
    }
    line + inserted
}

/// With the lines as they are once these edits have been written.
pub(super) fn warning(session: &Session, bug: LikelyBug, written: &[Edit]) -> Option<Diagnostic> {
    let edit = written.iter().find(|edit| edit.path == bug.path);
    let place = |line| edit.map_or(line, |edit| moved(edit, line));
    let renumber = |note: &String| {
        let part = |(index, part): (usize, &str)| {
            let (digits, rest) = part.split_at(part.find(|it: char| !it.is_ascii_digit()).unwrap_or(part.len()));
            digits.parse().ok().filter(|_| index > 0).map_or(part.to_owned(), |line| format!("{}{rest}", place(line)))
        };
        note.split("line ").enumerate().map(part).collect::<Vec<_>>().join("line ")
    };
    let text = edit.map_or(session.file(&bug.path)?.text(session.db()), |edit| &edit.after);
    let source = Source::new(&bug.path, text);
    let [start, end] = [1, usize::MAX].map(|column| source.offset(Position { line: place(bug.line), column }));
    let location = source.locate(end - text[start..end].trim_start().len()..end);
    let notes = bug.notes.iter().map(renumber).collect();
    Some(Diagnostic { notes, ..Diagnostic::new(Severity::Warning, bug.message) }.at(location))
}
