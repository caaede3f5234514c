//! Forgetting what a region holds, and nothing else.

use std::rc::Rc;

use jvouch_contracts::HeapField;
use jvouch_ir::{Sort, Term};

use super::{Cell, Region, View};
use crate::lowerer::{Lowerer, Map};

/// An object that no library, or no other code at all, can reach.
pub(crate) struct Shelter {
    pub object: Term,
    pub from_user_code: bool,
}

/// How one field changes. Its terms do not depend on the heap, so the changes may be made in any order.
struct Change {
    slot: HeapField,
    whole: Option<Term>,
    points: Vec<Point>,
}

struct Point {
    guard: Term,
    object: Term,
    range: Option<(Term, Term)>,
}

impl Lowerer<'_> {
    /// Forgets the region, and returns the cells as they were. The final fields of `starting` are forgotten too.
    pub fn havoc(&mut self, region: &Region, shelters: &[Shelter], starting: Option<&Term>) -> Rc<Map<Cell, Term>> {
        let parts = region.parts();
        parts.iter().for_each(|(_, part)| self.reveal_if_written(part));
        if self.heap.contains_key(&Cell::HeapField(HeapField::Hidden)) {
            // Some query may read fields that the unit does not name.
            for (_, part) in &parts {
                match part {
                    Region::Cell(slot, _) | Region::HeapField(slot) if *slot != HeapField::AllStates => {
                        _ = self.cell_variable(Cell::HeapField(*slot))
                    }
                    Region::Range { kind: Some(kind), .. } => {
                        _ = self.cell_variable(Cell::HeapField(HeapField::Elements(*kind)))
                    }
                    _ => {}
                }
            }
        }
        let mut changes = Vec::new();
        for slot in self.known_slots() {
            let is_final = slot.is_final(self.db);
            let may_change = |part: &Region| {
                !is_final
                    || matches!(part, Region::Cell(_, it) | Region::Object(it) if Some(it) == starting)
                        && !slot.is_static(self.db)
            };
            let parts: Vec<_> = parts.iter().filter(|(_, part)| may_change(part)).cloned().collect();
            changes.extend(self.plan(slot, &parts, shelters));
        }
        let world = self.heap.contains_key(&Cell::World).then_some(Cell::World);
        let saved = self.save(changes.iter().map(|it| Cell::HeapField(it.slot)).chain([Cell::Allocation]).chain(world));
        changes.into_iter().for_each(|change| self.change(change));
        if !parts.is_empty() {
            self.change_world();
        }
        saved
    }

    fn plan(&mut self, slot: HeapField, parts: &[(Term, &Region)], shelters: &[Shelter]) -> Option<Change> {
        let (mut points, mut scattered) = (Vec::new(), Vec::new());
        for (guard, part) in parts {
            let (object, range) = match part {
                Region::Cell(own, object) if own.covers(slot) => (object, None),
                Region::Object(object) if !slot.is_static(self.db) => (object, None),
                Region::Range { kind, array, from, to } if matches!(slot, HeapField::Elements(own) if kind.is_none_or(|it| it == own)) => {
                    (array, Some((self.pin_heap(from), self.pin_heap(to))))
                }
                Region::Cell(..) | Region::Object(_) | Region::Range { .. } => continue,
                _ => {
                    scattered.push((*part).clone().guarded(guard));
                    continue;
                }
            };
            points.push(Point { guard: self.pin_heap(guard), object: self.pin_heap(object), range });
        }
        let whole = self.plan_scattered(slot, &Region::Union(scattered), shelters);
        (whole.is_some() || !points.is_empty()).then_some(Change { slot, whole, points })
    }

    /// The new value of a field's whole map, where the region is no list of objects.
    fn plan_scattered(&mut self, slot: HeapField, region: &Region, shelters: &[Shelter]) -> Option<Term> {
        let (bound, place) = self.any_place_in(slot, None);
        let inside = self.contains(region, &place);
        if inside.as_bool() == Some(false) {
            return None;
        }
        let old = self.cell(Cell::HeapField(slot), &View::Current);
        let new = self.arbitrary("changed", old.sort().clone());
        let value = self.value_at(&new, &place);
        let is_kept = self.is_not_new(&place, &View::Current).and(&inside.not());
        let kept = is_kept.implies(&value.equals(&self.value_at(&old, &place)));
        self.assume(Term::for_each(bound, &value, kept));
        if slot.is_open_to_libraries(self.db) && !slot.is_static(self.db) {
            let others = region.parts().into_iter().filter(|(_, part)| !matches!(part, Region::Libraries));
            let others = Region::Union(others.map(|(_, part)| part.clone()).collect());
            let by_libraries_alone = self.contains(&others, &place).as_bool() == Some(false);
            for shelter in shelters.iter().filter(|it| it.from_user_code || by_libraries_alone) {
                self.assume(new.select(&shelter.object).equals(&old.select(&shelter.object)));
            }
        }
        Some(new)
    }

    fn change(&mut self, Change { slot, whole, points }: Change) {
        if let Some(whole) = whole {
            let variable = self.cell_variable(Cell::HeapField(slot));
            self.set(&variable, whole);
        }
        for Point { guard, object, range } in points {
            let old = self.load(slot, &object, &View::Current);
            let new = match range {
                Some((from, to)) => self.changed_range(&old, &from, &to),
                None => self.arbitrary("changed", old.sort().clone()),
            };
            self.store(slot, &object, guard.choose(&new, &old));
        }
    }

    fn changed_range(&mut self, old: &Term, from: &Term, to: &Term) -> Term {
        let (new, (bound, index)) = (self.arbitrary("changed", old.sort().clone()), self.bound(Sort::Int));
        let kept = index.within(from, to).or(&new.select(&index).equals(&old.select(&index)));
        self.assume(Term::for_each(vec![bound], &new.select(&index), kept));
        new
    }
}
