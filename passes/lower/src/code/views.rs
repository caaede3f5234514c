//! A view changes with the collection, map or array that it shows.

use jvouch_contracts::*;
use jvouch_effects::Traits;
use jvouch_ir::{Sort, Term};
use jvouch_semantics::model::ClassId;

use crate::lowerer::Lowerer;
use crate::memory::{Region, View};

const REFERENCES: HeapField = HeapField::Elements(ElementKind::Reference);

impl Lowerer<'_> {
    /// What else changes with the region, in a unit that makes views: all that has the same store.
    pub fn through_views(&mut self, written: &Region) -> Region {
        if self.vocabulary.views.is_empty() {
            return Region::EMPTY;
        }
        let has_arrays = self.vocabulary.views.contains(Traits::MAKES_ARRAY_VIEW);
        let mut regions = Vec::new();
        let mut seen = Vec::new();
        for (guard, part) in written.parts() {
            let stores = match part {
                Region::Cell(HeapField::Declared(id), object) if is_container(id.class) => {
                    vec![self.store_of(id.class, object)]
                }
                Region::Cell(REFERENCES, array)
                | Region::Range { array, kind: None | Some(ElementKind::Reference), .. }
                    if has_arrays =>
                {
                    vec![Some(array.clone())]
                }
                Region::Object(object) => {
                    let of_containers = [COLLECTION, MAP].map(|it| self.store_of(ClassId::named(it), object));
                    of_containers.into_iter().chain(has_arrays.then(|| Some(object.clone()))).collect()
                }
                Region::HeapField(HeapField::Declared(id)) if is_container(id.class) => vec![None],
                Region::HeapField(REFERENCES) if has_arrays => vec![None],
                Region::Cell(..)
                | Region::Range { .. }
                | Region::HeapField(_)
                | Region::Libraries
                | Region::Unspecified
                | Region::Everything => {
                    continue;
                }
                _ => vec![None],
            };
            for store in stores {
                if !seen.contains(&(guard.clone(), store.clone())) {
                    regions.push(self.sharers(store.as_ref(), has_arrays).guarded(&guard));
                    seen.push((guard.clone(), store));
                }
            }
        }
        Region::Union(regions)
    }

    pub(super) fn store_of(&mut self, container: ClassId, object: &Term) -> Option<Term> {
        let slot = HeapField::Declared(ghost_field(self.db, &container.0, "store")?);
        Some(self.load(slot, object, &View::Current))
    }

    /// The state of each collection and map with this store, or with any, and the store itself if it is an array.
    fn sharers(&mut self, store: Option<&Term>, has_arrays: bool) -> Region {
        let mut regions = Vec::new();
        for slot in self.known_slots() {
            let HeapField::Declared(id) = slot else { continue };
            if is_container(id.class) && !slot.is_final(self.db) {
                let (bound, any) = self.bound(Sort::Int);
                let shares = store.zip(self.store_of(id.class, &any)).map(|(store, its)| its.equals(store));
                let over = |shares| Region::Over(vec![bound], Box::new(Region::Cell(slot, any).guarded(&shares)));
                regions.push(shares.map_or(Region::HeapField(slot), over));
            }
        }
        regions.extend(
            has_arrays.then(|| store.map_or(Region::HeapField(REFERENCES), |it| Region::Cell(REFERENCES, it.clone()))),
        );
        Region::Union(regions)
    }

    /// After a write to an element, which a list may show.
    pub fn forget_views_of(&mut self, slot: HeapField, array: &Term) {
        if slot == REFERENCES && self.vocabulary.views.contains(Traits::MAKES_ARRAY_VIEW) {
            let lists = self.sharers(Some(array), false);
            self.havoc(&lists, &[], None);
        }
    }
}
