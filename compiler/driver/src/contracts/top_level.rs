//! The top-level classes of the sources.

use std::collections::HashMap;

use jvouch_semantics::model::{ClassId, Nesting};
use jvouch_semantics::{self as semantics, File};

use crate::{Result, Snapshot};

/// Each with its file.
pub(crate) struct TopLevel(HashMap<&'static str, File>);

impl TopLevel {
    pub fn of(snapshot: &Snapshot) -> Result<TopLevel> {
        let classes = snapshot.try_map(semantics::source_files(snapshot.db()), |db, &file| {
            let is_top_level =
                |id: &&ClassId| semantics::class(db, **id).is_some_and(|it| it.nesting == Nesting::TopLevel);
            let classes = semantics::named_classes_in(db, file).iter().filter(is_top_level);
            classes.map(|class| (class.0.as_str(), file)).collect::<Vec<_>>()
        })?;
        Ok(TopLevel(classes.into_iter().flatten().collect()))
    }

    pub fn all(&self) -> impl Iterator<Item = (&'static str, File)> {
        self.0.iter().map(|(&class, &file)| (class, file))
    }

    /// The top-level class that a class such as `p/A$B$1` lies in.
    pub fn around(&self, class: &str) -> Option<(&'static str, File)> {
        candidates(class).find_map(|name| self.0.get_key_value(name)).map(|(&name, &file)| (name, file))
    }
}

/// The names that the top-level class around a class may have, longest first, since `$` is also a letter.
pub(super) fn candidates(class: &str) -> impl Iterator<Item = &str> {
    std::iter::once(class).chain(class.rmatch_indices('$').map(|(at, _)| &class[..at]))
}
