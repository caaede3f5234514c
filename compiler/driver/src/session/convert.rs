//! From the diagnostics of queries, whose spans hold no offsets into files, to those that users read.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use jvouch_diagnostics::{Diagnostic, Location, Severity, Source};
use jvouch_semantics::model::{self, Code, Span};
use jvouch_semantics::{Db, File};

/// Shares each file's text among the diagnostics of one revision.
#[derive(Default)]
pub struct Converter {
    sources: Mutex<HashMap<File, Arc<Source>>>,
}

impl Converter {
    pub fn source(&self, db: &dyn Db, file: File) -> Arc<Source> {
        let (path, text) = (file.path(db), file.text(db));
        let mut sources = self.sources.lock().unwrap_or_else(PoisonError::into_inner);
        sources.entry(file).or_insert_with(|| Source::new(path, text)).clone()
    }

    pub fn location(&self, db: &dyn Db, span: Span) -> Location {
        let (file, range) = jvouch_semantics::locate(db, span);
        self.source(db, file).locate(range.into())
    }

    pub fn diagnostic(&self, db: &dyn Db, found: &model::Diagnostic) -> Diagnostic {
        Diagnostic {
            severity: if found.code.is_warning() { Severity::Warning } else { Severity::Error },
            code: code_name(found.code),
            message: found.message.clone(),
            location: Some(self.location(db, found.span)),
            labels: found.labels.iter().map(|(span, label)| (self.location(db, *span), label.clone())).collect(),
            notes: found.notes.clone(),
            subject: None,
        }
    }
}

fn code_name(code: Code) -> Option<&'static str> {
    Some(match code {
        Code::Java => return None,
        Code::Precondition => "precondition",
        Code::Postcondition => "postcondition",
        Code::Assertion => "assertion",
        Code::LoopInvariant => "loop-invariant",
        Code::Invariant => "invariant",
        Code::Frame => "frame",
        Code::Exception => "exception",
        Code::Termination => "termination",
        Code::Null => "null",
        Code::Bounds => "bounds",
        Code::Division => "division",
        Code::Cast => "cast",
        Code::Overflow => "overflow",
        Code::Undefined => "undefined",
        Code::Spec => "spec",
        Code::Unsupported => "unsupported",
        Code::Vacuous => "vacuous",
        Code::Exposed => "exposed",
        Code::Race => "race",
    })
}
