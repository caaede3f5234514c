//! What the analysis of null has noted on the statements of the bodies that a proof enters.

use jvouch_nullness::{Need, Note, View};
use jvouch_semantics::model::{ClassId, MethodId};
use jvouch_semantics::tree::Owner;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct Notes {
    /// The member whose needs are all that is proved, and the indices of those that are wanted.
    pub subject: Option<(Owner, View, Vec<usize>)>,
    pub entered: Vec<(ClassId, Option<MethodId>)>,
    /// By a statement's address, and whether they come after it.
    pub by_place: FxHashMap<(usize, bool), Vec<Entry>>,
    pub reached: Vec<usize>,
}

#[derive(Clone)]
pub(crate) enum Entry {
    /// With whether it is in the subject.
    Fact(Note, bool),
    Need(Need, usize),
}
