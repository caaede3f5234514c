//! A stream and the wrappers that the unit makes for it are closed together.

use jvouch_contracts::*;
use jvouch_ir::{Sort, Term};

use super::Invocation;
use crate::builder::{non_null, null};
use crate::lowerer::Lowerer;
use crate::memory::Region;

/// How many wrappers around one stream are followed.
const DEEPEST_WRAPPING: usize = 3;

impl Lowerer<'_> {
    pub fn start_wrappers(&mut self) {
        for span in self.vocabulary.wrappers.clone() {
            let pair = ["wrapper", "wrapped"].map(|it| self.variable(it, Sort::Int));
            pair.iter().for_each(|it| self.set(it, null()));
            self.wrappers.insert(span, pair);
        }
    }

    pub(super) fn note_wrapper(&mut self, call: &Invocation<'_>) {
        let Some((index, made)) = wrapped_parameter(self.db, call.site.method).zip(call.receiver.clone()) else {
            return;
        };
        self.vocabulary.wrappers.insert(call.span);
        if let Some([wrapper, wrapped]) = self.wrappers.get(&call.span).cloned() {
            self.set(&wrapper, made);
            self.set(&wrapped, call.arguments[index].clone());
        }
    }

    /// The states of the streams that are linked to one whose state is written.
    pub(super) fn linked_streams(&mut self, written: &Region) -> Region {
        let ends: Vec<Term> = self.wrappers.values().flatten().map(Term::from).collect();
        let mut regions = Vec::new();
        for (guard, part) in written.parts().into_iter().filter(|_| !ends.is_empty()) {
            let Region::Cell(Slot::Field(id), closed) = part else { continue };
            if !is_closed_flag(self.db, *id) {
                continue;
            }
            let mut linked = vec![Term::bool(false); ends.len() / 2];
            for _ in 0..DEEPEST_WRAPPING.min(linked.len()) {
                let touches = |end: &Term| {
                    let through = ends.iter().enumerate().map(|(at, other)| linked[at / 2].and(&other.equals(end)));
                    non_null(end).and(&Term::any(through.chain([end.equals(closed)])))
                };
                let next: Vec<Term> = ends.chunks(2).map(|pair| Term::any(pair.iter().map(touches))).collect();
                linked = next.iter().map(|it| self.pin("linked", it)).collect();
            }
            for slot in self
                .known_slots()
                .into_iter()
                .filter(|it| matches!(it, Slot::Field(id) if is_closed_flag(self.db, *id)))
            {
                let cells = ends
                    .iter()
                    .enumerate()
                    .map(|(at, end)| Region::Cell(slot, end.clone()).guarded(&guard.and(&linked[at / 2])));
                regions.extend(cells);
            }
        }
        Region::Union(regions)
    }
}
