//! The nullness that a body leaves to inference, as in `new Box<>(x)` or a lambda's parameter.
//!
//! Each unknown starts as non-null, and is raised as far as the values that flow into it require. A body is analysed
//! repeatedly until nothing changes, which gives the least solution. A *ceiling* limits how far an unknown is raised,
//! so that the error is reported at the value instead.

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
    /// The unknowns, keyed by a statement's address and a counter, so that each visit of the statement gets the same
    /// ones.
    by_site: FxHashMap<(usize, u32), Unknown>,
    pub site: (usize, u32),
    /// Whether requiring an unknown to fit another type lowers the unknown's ceiling.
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

    /// Ends a pass, and returns whether it read an unknown that has since changed.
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
