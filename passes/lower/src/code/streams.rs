//! Streams that have the same innermost stream are closed together.

use jvouch_contracts::*;
use jvouch_ir::{Sort, Term};
use jvouch_semantics::model::{ClassId, Type};

use crate::lowerer::Lowerer;
use crate::memory::{Cell, Place, Region, View};

impl Lowerer<'_> {
    pub fn innermost_of(&mut self, stream: &Term) -> Term {
        innermost_field(self.db).map_or(stream.clone(), |id| self.load(HeapField::Declared(id), stream, &View::Current))
    }

    fn is_stream_of(&mut self, object: &Term, direction: Direction) -> Term {
        let classes = STREAMS.iter().filter(|it| it.1 == direction).map(|it| Type::class(ClassId::named(it.0)));
        Term::any(classes.map(|it| self.is_instance(object, &it)).collect::<Vec<_>>())
    }

    /// The states of the streams that a write to the region may close as well. `starting` is no stream yet.
    pub(super) fn linked_streams(&mut self, written: &Region, starting: Option<&Term>) -> Region {
        let mut regions = Vec::new();
        for flag in self.known_slots() {
            let Some(direction) = closed_flag(self.db, flag) else { continue };
            for (guard, part) in written.parts() {
                let linked = match part {
                    Region::Cell(_, object) if Some(object) == starting => continue,
                    Region::Cell(slot, _) | Region::HeapField(slot)
                        if closed_flag(self.db, *slot) != Some(direction) =>
                    {
                        continue;
                    }
                    Region::Range { .. } | Region::Libraries | Region::Unspecified | Region::Everything => continue,
                    Region::Cell(_, stream) => self.flags_linked_to(stream, flag),
                    Region::Object(object) => {
                        self.flags_linked_to(object, flag).guarded(&self.is_stream_of(object, direction))
                    }
                    _ => Region::HeapField(flag),
                };
                regions.push(linked.guarded(&guard));
            }
        }
        Region::Union(regions)
    }

    fn flags_linked_to(&mut self, stream: &Term, flag: HeapField) -> Region {
        let (bound, any) = self.bound(Sort::Int);
        let is_linked = self.innermost_of(&any).equals(&self.innermost_of(stream));
        Region::Over(vec![bound], Box::new(Region::Cell(flag, any).guarded(&is_linked)))
    }

    /// Whether a frame that lists a stream allows a write to this place, since it is the state of a linked one.
    pub(super) fn is_linked_to_listed(&mut self, place: &Place, frame: &Region) -> Term {
        let Some(direction) = place.slot.and_then(|it| closed_flag(self.db, it)) else { return Term::bool(false) };
        let mut ways = Vec::new();
        for (guard, part) in frame.parts() {
            let (is_listed, stream) = match part {
                Region::Cell(slot, stream) if closed_flag(self.db, *slot) == Some(direction) => (guard, stream),
                Region::Object(object) => (guard.and(&self.is_stream_of(object, direction)), object),
                _ => continue,
            };
            ways.push(is_listed.and(&self.innermost_of(stream).equals(&self.innermost_of(&place.object))));
        }
        Term::any(ways)
    }

    /// Whether a write to this place of a new object may close a stream that is not new.
    pub(super) fn may_close_older_stream(&mut self, place: &Place, since: &View) -> Term {
        let is_flag = match place.slot {
            Some(slot) if closed_flag(self.db, slot).is_some() => Term::bool(true),
            None if self.handles_streams() => {
                Term::any([Direction::In, Direction::Out].map(|it| self.is_stream_of(&place.object, it)))
            }
            _ => return Term::bool(false),
        };
        is_flag.and(&self.innermost_of(&place.object).less(&self.allocation(since)))
    }

    /// Printing alone does not count.
    fn handles_streams(&self) -> bool {
        let mut classes = self.vocabulary.types.iter().filter_map(Type::class_id);
        classes.any(|it| it.0 != "java/io/PrintStream" && is_stream(self.db, it))
            || innermost_field(self.db)
                .is_some_and(|it| self.vocabulary.cells.contains(&Cell::HeapField(HeapField::Declared(it))))
    }
}
