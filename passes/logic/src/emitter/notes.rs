//! The facts and required checks that the null analysis has attached to the statements of the bodies in a proof.

use jvouch_nullness::{Need, Note, View};
use jvouch_semantics::model::{ClassId, MethodId};
use jvouch_semantics::tree::Owner;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct Notes {
    /// In a proof of null checks only: the member being proved, and the indices of the checks to prove.
    pub subject: Option<(Owner, View, Vec<usize>)>,
    pub entered: Vec<(ClassId, Option<MethodId>)>,
    /// Keyed by the address of a statement, and by whether the entries apply after it rather than before.
    pub by_place: FxHashMap<(usize, bool), Vec<Entry>>,
    pub reached: Vec<usize>,
}

#[derive(Clone)]
pub(crate) enum Entry {
    /// A fact, and whether it comes from the member being proved.
    Fact(Note, bool),
    Need(Need, usize),
}
