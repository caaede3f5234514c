//! What is known at one place in a body. A set bit is knowledge, so a join is an intersection.

use jvouch_semantics::model::FieldId;
use smallvec::SmallVec;

use super::paths::Path;
use crate::types::{Doubt, Level, Nullness};

/// The four bits of a path.
pub(super) const NOT_NULLABLE: u64 = 1;
pub(super) const NON_NULL: u64 = 2;
pub(super) const SURE: u64 = 4;
/// An array whose elements have all been given values.
pub(super) const FILLED: u64 = 8;
pub(super) const EVERYTHING: u64 = 15;

#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Bits(SmallVec<[u64; 4]>);

#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct State {
    pub known: Bits,
    /// For each boolean variable, what is known if it is false and if it is true. `None` marks an impossible outcome.
    pub outcomes: Vec<(Path, [Option<Bits>; 2])>,
    /// A variable, and the path that it is still a copy of.
    pub copies: Vec<(Path, Path)>,
    /// The fields of the object or class under construction that must not be null, and may have no value yet.
    pub unset: Vec<FieldId>,
}

impl Bits {
    pub fn get(&self, path: Path) -> u64 {
        self.0.get(path.0 / 16).map_or(0, |word| word >> (path.0 % 16 * 4) & EVERYTHING)
    }

    pub fn add(&mut self, path: Path, bits: u64) {
        self.0.resize(self.0.len().max(path.0 / 16 + 1), 0);
        self.0[path.0 / 16] |= bits << (path.0 % 16 * 4);
    }

    fn clear(&mut self, path: Path) {
        self.0.get_mut(path.0 / 16).into_iter().for_each(|word| *word &= !(EVERYTHING << (path.0 % 16 * 4)));
    }

    pub fn withdraw_trust(&mut self, path: Path) {
        let bits = self.get(path);
        if bits & SURE == 0 {
            self.clear(path);
            self.add(path, bits & FILLED);
        }
    }

    pub fn add_all(&mut self, other: &Bits) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own |= other);
    }

    fn keep_common(&mut self, other: &Bits) {
        self.0.iter_mut().enumerate().for_each(|(at, own)| *own &= other.0.get(at).unwrap_or(&0));
    }
}

pub(super) fn bits_of(nullness: Nullness) -> u64 {
    let level = match nullness.level {
        Level::NonNull => NOT_NULLABLE | NON_NULL,
        Level::Parametric => NOT_NULLABLE,
        Level::Nullable => 0,
    };
    level | if nullness.is_sure() { SURE } else { 0 }
}

pub(super) fn nullness_of(bits: u64) -> Nullness {
    let doubt = if bits & SURE == 0 { Doubt::Library } else { Doubt::None };
    match bits {
        _ if bits & NON_NULL != 0 => Nullness { level: Level::NonNull, doubt },
        _ if bits & NOT_NULLABLE != 0 => Nullness { level: Level::Parametric, doubt },
        _ => Nullness::NULLABLE,
    }
}

impl State {
    pub fn forget(&mut self, path: Path) {
        self.known.clear(path);
        self.outcomes.retain(|it| it.0 != path);
        self.outcomes.iter_mut().flat_map(|it| it.1.iter_mut().flatten()).for_each(|it| it.clear(path));
        self.copies.retain(|it| it.0 != path && it.1 != path);
    }

    /// Records that the path is not null, and neither is the path that it is a copy of.
    pub fn learn_non_null(&mut self, path: Path) {
        let original = self.copies.iter().find(|it| it.0 == path).map(|it| it.1);
        original.into_iter().chain([path]).for_each(|it| self.known.add(it, bits_of(Nullness::NON_NULL)));
    }

    fn keep_common(&mut self, other: &State) {
        self.known.keep_common(&other.known);
        self.copies.retain(|it| other.copies.contains(it));
        self.unset.extend(other.unset.iter().filter(|it| !self.unset.contains(it)).collect::<Vec<_>>());
        self.outcomes.retain_mut(|(path, own)| {
            let Some((_, theirs)) = other.outcomes.iter().find(|it| it.0 == *path) else { return false };
            for (own, theirs) in own.iter_mut().zip(theirs) {
                match (own.as_mut(), theirs) {
                    (Some(own), Some(theirs)) => own.keep_common(theirs),
                    (None, _) => own.clone_from(theirs),
                    (_, None) => {}
                }
            }
            true
        });
    }
}

/// Merges `other` into `state`, keeping only what is known in both.
pub(super) fn join(state: &mut Option<State>, other: &Option<State>) {
    match (state.as_mut(), other) {
        (Some(own), Some(other)) => own.keep_common(other),
        (None, _) => state.clone_from(other),
        (_, None) => {}
    }
}
