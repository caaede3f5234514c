//! Havoc: gives arbitrary values to the locations in a region, and keeps all others.

use std::rc::Rc;

use jvouch_contracts::HeapField;
use jvouch_ir::{Sort, Term};

use super::Memory;
use super::{HeapVariable, Place, Region, Snapshot};
use crate::vocabulary::Map;

/// An object that library code cannot reach. With `from_user_code`, the user's other code cannot reach it either.
pub(crate) struct NonEscaping {
    pub object: Term,
    pub from_user_code: bool,
}

/// How one field changes. Its terms do not depend on the heap, so the changes may be made in any order.
struct Change {
    heap_field: HeapField,
    whole: Option<Term>,
    points: Vec<Point>,
}

#[derive(PartialEq)]
struct Point {
    guard: Term,
    object: Term,
    range: Option<(Term, Term)>,
}

impl Memory<'_> {
    /// Havocs the region, and returns the previous values of the heap variables. `starting` is an object under
    /// construction, whose final fields may change too.
    pub(crate) fn havoc(
        &mut self,
        region: &Region,
        non_escaping: &[NonEscaping],
        starting: Option<&Term>,
    ) -> Rc<Map<HeapVariable, Term>> {
        let parts = region.parts();
        parts.iter().for_each(|(_, part)| self.reveal_if_written(part));
        if self.heap.contains_key(&HeapVariable::Field(HeapField::Hidden)) {
            // A pure method may read fields that the unit does not name, so every written field needs a heap variable.
            for (_, part) in &parts {
                match part {
                    Region::Location(heap_field, _) | Region::Field(heap_field)
                        if *heap_field != HeapField::AllStates =>
                    {
                        _ = self.heap_variable(HeapVariable::Field(*heap_field))
                    }
                    Region::Range { kind: Some(kind), .. } => {
                        _ = self.heap_variable(HeapVariable::Field(HeapField::Elements(*kind)))
                    }
                    _ => {}
                }
            }
        }
        let mut changes = Vec::new();
        for heap_field in self.known_fields() {
            let is_final = heap_field.is_final(self.db);
            let may_change = |part: &Region| {
                !is_final
                    || matches!(part, Region::Location(_, it) | Region::Object(it) if Some(it) == starting)
                        && !heap_field.is_static(self.db)
            };
            let parts: Vec<_> = parts.iter().filter(|(_, part)| may_change(part)).cloned().collect();
            changes.extend(self.plan(heap_field, &parts, non_escaping));
        }
        let version = self.heap.contains_key(&HeapVariable::Version).then_some(HeapVariable::Version);
        let saved = self.save(
            changes
                .iter()
                .map(|it| HeapVariable::Field(it.heap_field))
                .chain([HeapVariable::Allocation])
                .chain(version),
        );
        changes.into_iter().for_each(|change| self.change(change));
        if !parts.is_empty() {
            self.advance_version();
        }
        saved
    }

    fn plan(
        &mut self,
        heap_field: HeapField,
        parts: &[(Term, &Region)],
        non_escaping: &[NonEscaping],
    ) -> Option<Change> {
        let (mut points, mut scattered) = (Vec::new(), Vec::new());
        for (guard, part) in parts {
            let (object, range) = match part {
                Region::Location(own, object) if own.covers(heap_field) => (object, None),
                Region::Object(object) if !heap_field.is_static(self.db) => (object, None),
                Region::Range { kind, array, from, to } if matches!(heap_field, HeapField::Elements(own) if kind.is_none_or(|it| it == own)) => {
                    (array, Some((self.pin_heap(from), self.pin_heap(to))))
                }
                Region::Location(..) | Region::Object(_) | Region::Range { .. } => continue,
                _ => {
                    scattered.push((*part).clone().guarded(guard));
                    continue;
                }
            };
            let point = Point { guard: self.pin_heap(guard), object: self.pin_heap(object), range };
            if !points.contains(&point) {
                points.push(point);
            }
        }
        let whole = self.plan_scattered(heap_field, &Region::Union(scattered), non_escaping);
        (whole.is_some() || !points.is_empty()).then_some(Change { heap_field, whole, points })
    }

    /// The new value of a field's whole map, for a region that cannot be listed object by object.
    fn plan_scattered(&mut self, heap_field: HeapField, region: &Region, non_escaping: &[NonEscaping]) -> Option<Term> {
        let (bound, place) = self.any_place_in(heap_field, None);
        let inside = self.contains(region, &place);
        if inside.as_bool() == Some(false) {
            return None;
        }
        let old = self.heap_value(HeapVariable::Field(heap_field), &Snapshot::Current);
        let new = self.arbitrary("changed", old.sort().clone());
        let value = self.value_at(&new, &place);
        let is_kept = self.is_not_new(&place, &Snapshot::Current).and(&inside.not());
        let kept = is_kept.implies(&value.equals(&self.value_at(&old, &place)));
        self.assume(Term::for_each(bound, &value, kept));
        if heap_field.is_open_to_libraries(self.db) && !heap_field.is_static(self.db) {
            let others = region.parts().into_iter().filter(|(_, part)| !matches!(part, Region::Libraries));
            let others = Region::Union(others.map(|(_, part)| part.clone()).collect());
            let by_libraries_alone = self.contains(&others, &place).as_bool() == Some(false);
            // A view changes with the object behind it, even if the view itself has not escaped.
            let listed = region.parts().into_iter().filter(|(_, part)| matches!(part, Region::Over(..)));
            let listed = Region::Union(listed.map(|(guard, part)| part.clone().guarded(&guard)).collect());
            for exempt in non_escaping.iter().filter(|it| it.from_user_code || by_libraries_alone) {
                let is_listed = self.contains(&listed, &Place { object: exempt.object.clone(), ..place.clone() });
                let is_listed =
                    if matches!(heap_field, HeapField::Elements(_)) { Term::bool(false) } else { is_listed };
                self.assume(is_listed.or(&new.select(&exempt.object).equals(&old.select(&exempt.object))));
            }
        }
        Some(new)
    }

    fn change(&mut self, Change { heap_field, whole, points }: Change) {
        if let Some(whole) = whole {
            let variable = self.heap_variable(HeapVariable::Field(heap_field));
            self.set(&variable, whole);
        }
        for Point { guard, object, range } in points {
            let old = self.load(heap_field, &object, &Snapshot::Current);
            let new = match range {
                Some((from, to)) => self.changed_range(&old, &from, &to),
                None => self.arbitrary("changed", old.sort().clone()),
            };
            self.store(heap_field, &object, guard.choose(&new, &old));
        }
    }

    fn changed_range(&mut self, old: &Term, from: &Term, to: &Term) -> Term {
        let (new, (bound, index)) = (self.arbitrary("changed", old.sort().clone()), self.bound(Sort::Int));
        let kept = index.within(from, to).or(&new.select(&index).equals(&old.select(&index)));
        self.assume(Term::for_each(vec![bound], &new.select(&index), kept));
        new
    }
}
