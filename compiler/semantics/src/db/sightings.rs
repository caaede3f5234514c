//! What a check comes across that is no error, for the code generator, which has to warn as javac does.

use super::Db;
use crate::model::{ClassId, Span};

#[derive(Clone, Debug, Default)]
pub struct Sightings {
    /// Each place where the source names a class.
    pub classes: Vec<(Span, ClassId)>,
    /// What the check could not judge, and so let pass.
    pub doubts: Vec<(Span, &'static str)>,
}

/// Runs `check`, and gives what it came across. A query that is cached comes across nothing, and one that runs for the
/// first time may add places in other files.
pub fn with_sightings<T>(db: &dyn Db, check: impl FnOnce() -> T) -> (T, Sightings) {
    db.tables().sightings.replace(Some(Sightings::default()));
    let result = check();
    (result, db.tables().sightings.take().unwrap_or_default())
}

pub(crate) fn sight(db: &dyn Db, note: impl FnOnce(&mut Sightings)) {
    db.tables().sightings.borrow_mut().iter_mut().zip([note]).for_each(|(sightings, note)| note(sightings));
}
