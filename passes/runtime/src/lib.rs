//! Contracts as checks that run: a rewrite from Java with specs to plain Java. [`recording`] is another such rewrite.
//!
//! Checks are inserted on the lines that the source has already, so every line number stays. What they need at run
//! time is a class nested in each top-level class, so the output depends on nothing but the JDK.

mod edits;
pub mod java;
pub mod recording;
mod support;
mod translate;
mod weave;

use jvouch_semantics::model::{FieldId, MethodId, Span};
use jvouch_semantics::{Db, File};
use rustc_hash::FxHashSet;

/// A source with its checks.
#[derive(Clone, Debug, Default)]
pub struct Instrumented {
    /// None if the source needs no change.
    pub text: Option<String>,
    /// The clauses that cannot run, each with the reason.
    pub skipped: Vec<(Span, String)>,
    /// The methods that a call may enter although their precondition is false.
    pub unguarded: Vec<MethodId>,
    lost: Vec<Ghost>,
}

/// A ghost variable. A local one is known by the span of its declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Ghost {
    Field(FieldId),
    Local(Span),
}

/// The ghost variables with an assignment that cannot run, so that no check may read them.
#[derive(Debug, Default)]
pub struct Untracked(FxHashSet<Ghost>);

/// What happens to a call whose precondition cannot be evaluated at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    Admit,
    /// It fails as an assumption does, so that a test draws no conclusion from it.
    Refuse,
}

pub fn instrument(db: &dyn Db, file: File, untracked: &Untracked, doubt: Doubt) -> Instrumented {
    weave::file(db, file, untracked, doubt)
}

/// Repeats a pass that calls [`instrument`] on each source, until it finds no more ghost variables that cannot be
/// tracked.
pub fn settle<E>(mut pass: impl FnMut(&Untracked) -> Result<Vec<Instrumented>, E>) -> Result<Vec<Instrumented>, E> {
    let mut untracked = Untracked::default();
    loop {
        let files = pass(&untracked)?;
        let known = untracked.0.len();
        untracked.0.extend(files.iter().flat_map(|file| &file.lost));
        if untracked.0.len() == known {
            return Ok(files);
        }
    }
}
