//! What is known of the variables at one point of the code.

use smallvec::SmallVec;

/// A set of variables, by their slots.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Slots(SmallVec<[u64; 2]>);

impl Slots {
    pub fn contains(&self, slot: usize) -> bool {
        self.0.get(slot / 64).is_some_and(|word| word >> (slot % 64) & 1 == 1)
    }

    pub fn insert(&mut self, slot: usize) {
        self.make_room(slot / 64 + 1);
        self.0[slot / 64] |= 1 << (slot % 64);
    }

    pub fn remove(&mut self, slot: usize) {
        if let Some(word) = self.0.get_mut(slot / 64) {
            *word &= !(1 << (slot % 64));
        }
    }

    pub fn add(&mut self, other: &Slots) {
        self.make_room(other.0.len());
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word |= other);
    }

    fn keep(&mut self, other: &Slots) {
        self.0.truncate(other.0.len());
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word &= other);
    }

    fn make_room(&mut self, words: usize) {
        if self.0.len() < words {
            self.0.resize(words, 0);
        }
    }
}

/// The default is the state of code that never runs, where each variable is both assigned and unassigned.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct State {
    pub is_live: bool,
    pub maybe_unassigned: Slots,
    pub maybe_assigned: Slots,
}

impl State {
    pub fn live() -> State {
        State { is_live: true, ..State::default() }
    }

    pub fn declare(&mut self, slot: usize) {
        self.maybe_unassigned.insert(slot);
        self.maybe_assigned.remove(slot);
    }

    pub fn assign(&mut self, slot: usize) {
        self.maybe_unassigned.remove(slot);
        self.maybe_assigned.insert(slot);
    }

    pub fn join(&mut self, other: &State) {
        self.is_live |= other.is_live;
        self.maybe_unassigned.add(&other.maybe_unassigned);
        self.maybe_assigned.add(&other.maybe_assigned);
    }

    /// Goes on through a `finally` block that ends in this state.
    pub fn pass_through(&mut self, end: &State) {
        self.is_live &= end.is_live;
        self.maybe_unassigned.keep(&end.maybe_unassigned);
        if self.is_live {
            self.maybe_assigned.add(&end.maybe_assigned);
        } else {
            self.maybe_assigned = Slots::default();
        }
    }
}
