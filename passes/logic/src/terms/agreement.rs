//! The frame of a defined function: when two states give it the same value.

use jvouch_ir::{Frame, Term};

use super::Translator;
use super::{Scope, Symbol};
use crate::memory::{HeapVariable, Region};

impl Translator<'_> {
    /// Builds the frame of a function: it has the same value in two states that agree on the region.
    pub(crate) fn frame(&mut self, symbol: Symbol, scope: &Scope, domain: &Term, region: &Region) -> Frame {
        let (other_state, other) = self.symbolic_state(symbol, None);
        let mut agree = vec![domain.clone()];
        for component in self.vocabulary.symbol_state[&symbol].clone() {
            let (here, there) = (self.heap_value(component, &scope.now), self.heap_value(component, &other));
            let heap_field = match component {
                HeapVariable::Field(heap_field) if !heap_field.is_final(self.db) => heap_field,
                _ => {
                    agree.push(here.equals(&there));
                    continue;
                }
            };
            for (guard, part) in region.parts() {
                let same = match part {
                    Region::Location(own, object) if own.covers(heap_field) && !heap_field.is_static(self.db) => {
                        here.select(object).equals(&there.select(object))
                    }
                    Region::Field(own) if own.covers(heap_field) => here.equals(&there),
                    Region::Over(bound, inner) if matches!(symbol, Symbol::Steps(_)) => {
                        let same = |(is_read, it): &(Term, &Region)| match it {
                            Region::Location(_, object) => {
                                is_read.implies(&here.select(object).equals(&there.select(object)))
                            }
                            _ => Term::bool(false),
                        };
                        Term::for_all(bound.clone(), Term::all(inner.parts().iter().map(same)))
                    }
                    Region::Over(bound, inner)
                        if matches!(&**inner, Region::Guarded(_, it) if matches!(**it, Region::Object(_)))
                            && !heap_field.is_static(self.db) =>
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
                        let (bound, place) = self.any_place_in(heap_field, None);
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
