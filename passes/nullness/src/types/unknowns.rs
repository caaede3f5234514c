//! The nullness that a body leaves to inference, as in `new Box<>(x)` or a lambda's parameter.
//!
//! Each unknown starts as non-null, and is raised as far as the values that reach it demand. A body is analysed again
//! until nothing changes, which gives the least solution. A ceiling stops a raise, so that the value takes the blame.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::{Level, Nullness};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Unknown(u32);

struct Entry {
    value: Nullness,
    ceiling: Level,
    was_read: Cell<bool>,
}

#[derive(Default)]
pub(crate) struct Unknowns {
    entries: Vec<Entry>,
    /// By a statement's address and a count, so that each visit of the statement meets the same unknowns.
    by_site: FxHashMap<(usize, u32), Unknown>,
    pub site: (usize, u32),
    /// Whether a type that an unknown must fit inside another lowers its ceiling.
    pub lowers_ceilings: bool,
    has_changed: bool,
}

impl Unknowns {
    pub fn fresh(&mut self) -> Unknown {
        self.site.1 += 1;
        *self.by_site.entry(self.site).or_insert_with(|| {
            self.entries.push(Entry {
                value: Nullness::NON_NULL,
                ceiling: Level::Nullable,
                was_read: Cell::new(false),
            });
            Unknown(self.entries.len() as u32 - 1)
        })
    }

    pub fn value(&self, unknown: Unknown) -> Nullness {
        let entry = &self.entries[unknown.0 as usize];
        entry.was_read.set(true);
        entry.value
    }

    pub fn ceiling(&self, unknown: Unknown) -> Level {
        self.entries[unknown.0 as usize].ceiling
    }

    pub fn raise(&mut self, unknown: Unknown, to: Nullness) {
        let entry = &mut self.entries[unknown.0 as usize];
        let raised = entry.value.join(Nullness { level: to.level.min(entry.ceiling), ..to });
        self.has_changed |= raised != entry.value && entry.was_read.get();
        entry.value = raised;
    }

    pub fn lower_ceiling(&mut self, unknown: Unknown, to: Level) {
        let entry = &mut self.entries[unknown.0 as usize];
        if to < entry.ceiling {
            self.has_changed |= entry.value.level > to || self.lowers_ceilings && entry.was_read.get();
            (entry.ceiling, entry.value.level) = (to, entry.value.level.min(to));
        }
    }

    /// Ends a pass, and says whether it has read something that is no longer so.
    pub fn end_pass(&mut self) -> bool {
        self.entries.iter().for_each(|it| it.was_read.set(false));
        std::mem::take(&mut self.has_changed)
    }

    /// Forgets the solution and keeps the ceilings. Says whether anything had been raised.
    pub fn start_over(&mut self) -> bool {
        let was_raised = self.entries.iter().any(|it| it.value.level != Level::NonNull);
        self.entries.iter_mut().for_each(|it| it.value = Nullness::NON_NULL);
        was_raised
    }
}
