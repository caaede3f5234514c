//! The values of the variables at a point. A join is only worked out for the variables that are read after it.

use jvouch_ir::Variable;

use crate::{Id, Interval, Meaning, Original, Path, Terms};

/// An index into [`Values`]. Zero is the variable's initial value.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Slot(u32);

#[derive(Clone)]
pub(crate) struct State {
    pub path: Path,
    pub slots: Vec<Slot>,
}

#[derive(Clone, Copy)]
enum Entry {
    /// A term, with a range that holds wherever a variable has this entry.
    Term(Id, Interval),
    Join(Id, Slot, Slot),
}

#[derive(Default)]
pub(crate) struct Values(Vec<Entry>);

impl Values {
    fn add(&mut self, entry: Entry) -> Slot {
        self.0.push(entry);
        Slot(self.0.len() as u32)
    }

    pub fn slot_for(&mut self, terms: &Terms, term: Id) -> Slot {
        self.add(Entry::Term(term, terms.range(term)))
    }

    /// The value on the current path, which must be that of the slot's state or an extension of it.
    pub fn read(&mut self, terms: &mut Terms, variable: &Variable, slot: Slot) -> Id {
        let (term, range) = self.force(terms, variable, slot);
        terms.note_range(term, range);
        let settled = terms.settle(term);
        terms.record(|| Original::Term(term), settled)
    }

    pub fn force(&mut self, terms: &mut Terms, variable: &Variable, slot: Slot) -> (Id, Interval) {
        let Some(at) = (slot.0 as usize).checked_sub(1) else {
            let sort = terms.sort_of(&variable.sort);
            return (terms.symbol(Meaning::Initial(variable.index), sort), Interval::ALL);
        };
        match self.0[at] {
            Entry::Term(term, range) => (term, range),
            Entry::Join(selector, one, other) => {
                let (one, other) = (self.force(terms, variable, one), self.force(terms, variable, other));
                let joined = (terms.choose(selector, one.0, other.0), one.1.hull(other.1));
                self.0[at] = Entry::Term(joined.0, joined.1);
                joined
            }
        }
    }

    pub fn join(&mut self, terms: &mut Terms, mut one: State, other: &State) -> State {
        let (path, selector) = terms.join(one.path, other.path);
        for (slot, other) in one.slots.iter_mut().zip(&other.slots) {
            if slot != other {
                *slot = self.add(Entry::Join(selector, *slot, *other));
            }
        }
        State { path, slots: one.slots }
    }
}
