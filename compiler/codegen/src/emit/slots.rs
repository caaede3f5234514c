//! The slots of local variables, and the ranges of code in which each variable has a value.

use super::assembler::Assembler;
use super::opcodes::*;
use super::state::{State, Value};
use crate::code::Var;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    This,
    Variable(Var),
    Temporary,
}

struct Slot {
    holder: Holder,
    value: Value,
    /// Where the variable got the value that it has.
    since: Option<u32>,
}

pub struct Range {
    pub holder: Holder,
    pub slot: u32,
    pub start: u32,
    pub end: u32,
}

#[derive(Default)]
pub struct Slots {
    all: Vec<Option<Slot>>,
    /// The first that is free.
    pub next: u32,
    /// In the order in which they ended.
    pub ranges: Vec<Range>,
}

impl Slots {
    pub fn count(&self) -> u32 {
        self.all.len() as u32
    }

    pub fn of(&self, variable: Var) -> Option<u32> {
        let holds = |slot: &Option<Slot>| slot.as_ref().is_some_and(|it| it.holder == Holder::Variable(variable));
        self.all[..self.next as usize].iter().rposition(holds).map(|slot| slot as u32)
    }

    pub fn value(&self, slot: u32) -> Value {
        self.all[slot as usize].as_ref().map_or(Value::Top, |it| it.value)
    }

    /// The locals of a frame.
    pub fn values(&self, state: &State) -> Vec<Value> {
        let (mut values, mut slot) = (Vec::with_capacity(self.next as usize), 0);
        while slot < self.count() {
            let value = if state.is_assigned(slot) { self.value(slot) } else { Value::Top };
            values.push(value);
            slot += value.width();
        }
        values.truncate(values.iter().rposition(|it| *it != Value::Top).map_or(0, |last| last + 1));
        values
    }

    pub fn initialize(&mut self, before: Value, after: Value) {
        self.all.iter_mut().flatten().filter(|it| it.value == before).for_each(|it| it.value = after);
    }

    /// Starts and ends ranges where one state gives way to another. True if it ended one.
    pub fn follow(&mut self, before: &State, after: &State, offset: u32) -> bool {
        let known = self.ranges.len();
        for slot in 0..self.next {
            match (before.is_assigned(slot), after.is_assigned(slot)) {
                (true, false) => self.end_range(slot, offset),
                (false, true) => self.start_range(slot, offset),
                _ => {}
            }
        }
        self.ranges.len() > known
    }

    fn start_range(&mut self, slot: u32, offset: u32) {
        self.all[slot as usize].iter_mut().for_each(|it| it.since = it.since.or(Some(offset)));
    }

    fn end_range(&mut self, slot: u32, end: u32) {
        if let Some(Slot { holder, since, .. }) = &mut self.all[slot as usize]
            && let Some(start) = since.take()
        {
            self.ranges.push(Range { holder: *holder, slot, start, end });
        }
    }
}

impl Assembler<'_> {
    pub fn allocate(&mut self, holder: Holder, value: Value) -> u32 {
        self.settle();
        let slots = &mut self.slots;
        let slot = slots.next;
        slots.next += value.width();
        slots.all.resize_with(slots.count().max(slots.next) as usize, || None);
        slots.all[slot as usize] = Some(Slot { holder, value, since: None });
        self.state.set_assigned(slot, false);
        slot
    }

    pub fn mark_assigned(&mut self, slot: u32) {
        self.state.set_assigned(slot, true);
        self.slots.start_range(slot, self.bytes.len() as u32);
    }

    /// Frees the slots from `first` on.
    pub fn release(&mut self, first: u32) {
        for slot in first..std::mem::replace(&mut self.slots.next, first) {
            if self.slots.all[slot as usize].as_ref().is_some_and(|it| it.since.is_some()) {
                let end = self.here();
                self.slots.end_range(slot, end);
            }
            self.slots.all[slot as usize] = None;
            self.state.set_assigned(slot, false);
        }
    }

    pub fn load(&mut self, slot: u32) {
        let value = self.slots.value(slot);
        self.access(slot, [ILOAD, ILOAD_0], 0, Some(value));
    }

    pub fn store(&mut self, slot: u32) {
        self.access(slot, [ISTORE, ISTORE_0], 1, None);
        if self.is_reachable() {
            self.mark_assigned(slot);
        }
    }

    fn access(&mut self, slot: u32, [general, short]: [u8; 2], taken: usize, result: Option<Value>) {
        let family = self.slots.value(slot).family();
        match slot {
            0..4 => self.emit(&[short + 4 * family + slot as u8], taken, result),
            4..256 => self.emit(&[general + family, slot as u8], taken, result),
            _ => self.emit(&[WIDE, general + family, (slot >> 8) as u8, slot as u8], taken, result),
        }
    }

    pub fn increment(&mut self, slot: u32, by: i16) {
        let [high, low] = by.to_be_bytes();
        match slot < 256 && i8::try_from(by).is_ok() {
            true => self.emit(&[IINC, slot as u8, low], 0, None),
            false => self.emit(&[WIDE, IINC, (slot >> 8) as u8, slot as u8, high, low], 0, None),
        }
    }
}
