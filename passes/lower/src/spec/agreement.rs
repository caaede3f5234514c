//! The frame of a defined function: when two states give it the same value.

use jvouch_ir::{Frame, Term};

use super::{Query, Scope};
use crate::lowerer::Lowerer;
use crate::memory::{Cell, Region};

impl Lowerer<'_> {
    /// Two states give the same result if they agree on the region.
    pub(super) fn frame(&mut self, query: Query, scope: &Scope, domain: &Term, region: &Region) -> Frame {
        let (other_state, other) = self.symbolic_state(query, None);
        let mut agree = vec![domain.clone()];
        for cell in self.vocabulary.query_state[&query].clone() {
            let (here, there) = (self.cell(cell, &scope.now), self.cell(cell, &other));
            let slot = match cell {
                Cell::HeapField(slot) if !slot.is_final(self.db) => slot,
                _ => {
                    agree.push(here.equals(&there));
                    continue;
                }
            };
            for (guard, part) in region.parts() {
                let same = match part {
                    Region::Cell(own, object) if own.covers(slot) && !slot.is_static(self.db) => {
                        here.select(object).equals(&there.select(object))
                    }
                    Region::HeapField(own) if own.covers(slot) => here.equals(&there),
                    Region::Over(bound, inner) if matches!(query, Query::Steps(_)) => {
                        let same = |(is_read, it): &(Term, &Region)| match it {
                            Region::Cell(_, object) => {
                                is_read.implies(&here.select(object).equals(&there.select(object)))
                            }
                            _ => Term::bool(false),
                        };
                        Term::for_all(bound.clone(), Term::all(inner.parts().iter().map(same)))
                    }
                    Region::Over(bound, inner)
                        if matches!(&**inner, Region::Guarded(_, it) if matches!(**it, Region::Object(_)))
                            && !slot.is_static(self.db) =>
                    {
                        let parts = inner.parts();
                        let [(is_read, Region::Object(object))] = &parts[..] else {
                            unreachable!("it was matched above")
                        };
                        Term::for_all(
                            bound.clone(),
                            is_read.implies(&here.select(object).equals(&there.select(object))),
                        )
                    }
                    _ => {
                        let (bound, place) = self.any_place_in(slot, None);
                        let same = self.value_at(&here, &place).equals(&self.value_at(&there, &place));
                        Term::for_all(bound, self.contains(part, &place).implies(&same))
                    }
                };
                agree.push(guard.implies(&same));
            }
        }
        Frame { other_state, agree: Term::all(agree) }
    }
}
