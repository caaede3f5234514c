//! Sets of locations: written frames, inferred ones, and values of `\locset`.

use jvouch_contracts::{ElementKind, HeapField};
use jvouch_ir::{Bound, Quantifier, Sort, Term};

use super::{LOCSET, View};
use crate::builder::null;
use crate::lowerer::Lowerer;

/// One location. `code` is the index of an element, or a negative number for any other field.
#[derive(Clone)]
pub(crate) struct Place {
    /// None where it may be any.
    pub slot: Option<HeapField>,
    /// Null for a static field.
    pub object: Term,
    pub code: Term,
}

#[derive(Clone)]
pub(crate) enum Region {
    Union(Vec<Region>),
    /// For an array field, all the elements.
    Cell(HeapField, Term),
    /// The elements `from <= i < to` of an array, of any kind if none is given.
    Range {
        kind: Option<ElementKind>,
        array: Term,
        from: Term,
        to: Term,
    },
    Object(Term),
    /// Of every object.
    HeapField(HeapField),
    /// Whatever code with neither source nor spec can write.
    Libraries,
    /// The fields of files with no specs, and whatever may stand for them.
    Unspecified,
    Everything,
    Set(Term),
    Guarded(Term, Box<Region>),
    Minus(Box<Region>, Box<Region>),
    Intersection(Box<Region>, Box<Region>),
    /// The union over all values of the variables.
    Over(Vec<Bound>, Box<Region>),
}

impl Region {
    pub const EMPTY: Region = Region::Union(Vec::new());

    pub fn guarded(self, guard: &Term) -> Region {
        match guard.as_bool() {
            Some(true) => self,
            Some(false) => Region::EMPTY,
            None => Region::Guarded(guard.clone(), Box::new(self)),
        }
    }

    /// The regions that it is the union of, each under its guard.
    pub fn parts(&self) -> Vec<(Term, &Region)> {
        match self {
            Region::Union(regions) => regions.iter().flat_map(Region::parts).collect(),
            Region::Guarded(guard, region) => {
                region.parts().into_iter().map(|(it, part)| (guard.and(&it), part)).collect()
            }
            _ => vec![(Term::bool(true), self)],
        }
    }
}

impl Lowerer<'_> {
    fn slot_code(&mut self, slot: HeapField) -> Term {
        let slot = if matches!(slot, HeapField::State(_)) { HeapField::AllStates } else { slot };
        Term::int(-1 - self.numbering.slots.insert_full(slot).0 as i64)
    }

    pub fn any_place(&mut self) -> (Vec<Bound>, Place) {
        let ((object_bound, object), (code_bound, code)) = (self.bound(Sort::Int), self.bound(Sort::Int));
        (vec![object_bound, code_bound], Place { slot: None, object, code })
    }

    /// Any location of the field, in this object or else in any.
    pub fn any_place_in(&mut self, slot: HeapField, object: Option<&Term>) -> (Vec<Bound>, Place) {
        let mut bound = Vec::new();
        let mut any = |this: &mut Self| {
            let (variable, term) = this.bound(Sort::Int);
            bound.push(variable);
            term
        };
        let object = if slot.is_static(self.db) { null() } else { object.cloned().unwrap_or_else(|| any(self)) };
        let code = if matches!(slot, HeapField::Elements(_)) { any(self) } else { self.slot_code(slot) };
        (bound, Place { slot: Some(slot), object, code })
    }

    /// Whether the place exists in the state, or is one that no object will ever have.
    pub fn is_not_new(&mut self, place: &Place, view: &View) -> Term {
        if place.slot.is_some_and(|it| it.is_static(self.db)) {
            Term::bool(true)
        } else {
            place.object.less(&self.allocation(view))
        }
    }

    pub fn value_at(&mut self, cell: &Term, place: &Place) -> Term {
        match place.slot {
            Some(HeapField::Elements(_)) => cell.select(&place.object).select(&place.code),
            Some(slot) if slot.is_static(self.db) => cell.clone(),
            _ => cell.select(&place.object),
        }
    }

    pub fn is_member(&mut self, set: &Term, place: &Place) -> Term {
        self.apply("member", &[set, &place.object, &place.code], Sort::Bool)
    }

    fn is_in_slot(&mut self, slot: HeapField, place: &Place) -> Term {
        match (slot, place.slot) {
            (_, Some(own)) => Term::bool(slot.covers(own)),
            (HeapField::Elements(_), None) => null().at_most(&place.code),
            (_, None) => place.code.equals(&self.slot_code(slot)),
        }
    }

    pub fn contains(&mut self, region: &Region, place: &Place) -> Term {
        let is_static = place.slot.is_some_and(|it| it.is_static(self.db));
        match region {
            Region::Union(regions) => Term::any(regions.iter().map(|it| self.contains(it, place)).collect::<Vec<_>>()),
            Region::Cell(slot, _) if slot.is_static(self.db) => self.is_in_slot(*slot, place).and(&if is_static {
                Term::bool(true)
            } else {
                place.object.equals(&null())
            }),
            Region::Cell(slot, object) => self.is_in_slot(*slot, place).and(&place.object.equals(object)),
            Region::Range { kind, array, from, to } => {
                let is_element = match (kind, place.slot) {
                    (None, Some(slot)) => Term::bool(matches!(slot, HeapField::Elements(_))),
                    _ => self.is_in_slot(HeapField::Elements(kind.unwrap_or(ElementKind::Reference)), place),
                };
                Term::all([is_element, place.object.equals(array), place.code.within(from, to)])
            }
            Region::Object(_) if is_static => Term::bool(false),
            Region::Object(object) => place.object.equals(object).and(&object.differs(&null())),
            Region::HeapField(slot) => self.is_in_slot(*slot, place),
            Region::Libraries => Term::bool(place.slot.is_none_or(|it| it.is_open_to_libraries(self.db))),
            Region::Unspecified => Term::bool(
                place
                    .slot
                    .is_none_or(|it| it == HeapField::Hidden || it.is_model(self.db) || it.is_unspecified(self.db)),
            ),
            Region::Everything => Term::bool(true),
            Region::Set(set) => self.is_member(set, place),
            Region::Guarded(guard, region) => guard.and(&self.contains(region, place)),
            Region::Minus(a, b) => self.contains(a, place).and(&self.contains(b, place).not()),
            Region::Intersection(a, b) => self.contains(a, place).and(&self.contains(b, place)),
            Region::Over(bound, region) => {
                Term::quantify(Quantifier::Exists, bound.clone(), Vec::new(), self.contains(region, place))
            }
        }
    }

    /// Whether every location in the region passes the test.
    pub fn for_each_place(&mut self, region: &Region, test: &mut dyn FnMut(&mut Self, &Place) -> Term) -> Term {
        let mut facts = Vec::new();
        for (guard, part) in region.parts() {
            let (bound, place) = match part {
                Region::Over(bound, inner) => {
                    facts.push(guard.implies(&Term::for_all(bound.clone(), self.for_each_place(inner, test))));
                    continue;
                }
                Region::Cell(slot, object) => self.any_place_in(*slot, Some(object)),
                Region::Range { kind: Some(kind), array, .. } => {
                    self.any_place_in(HeapField::Elements(*kind), Some(array))
                }
                Region::HeapField(slot) => self.any_place_in(*slot, None),
                Region::Object(object) | Region::Range { array: object, .. } => {
                    let (bound, code) = self.bound(Sort::Int);
                    (vec![bound], Place { slot: None, object: object.clone(), code })
                }
                _ => self.any_place(),
            };
            let is_element = matches!(place.slot, Some(HeapField::Elements(_)));
            let is_real =
                if is_element { place.code.within(&null(), &self.length(&place.object)) } else { Term::bool(true) };
            let inside = is_real.and(&self.contains(part, &place));
            facts.push(guard.implies(&Term::for_all(bound, inside.implies(&test(self, &place)))));
        }
        Term::all(facts)
    }

    pub fn is_subset(&mut self, part: &Region, whole: &Region) -> Term {
        self.for_each_place(part, &mut |this, place| this.contains(whole, place))
    }

    pub fn are_disjoint(&mut self, a: &Region, b: &Region) -> Term {
        let has_set = |it: &Region| it.parts().iter().any(|(_, part)| matches!(part, Region::Set(_)));
        let (listed, tested) = if has_set(a) { (b, a) } else { (a, b) };
        self.for_each_place(listed, &mut |this, place| this.contains(tested, place).not())
    }

    pub fn regions_equal(&mut self, a: &Region, b: &Region) -> Term {
        let (bound, place) = self.any_place();
        let alike = Term::for_all(bound, self.contains(a, &place).equals(&self.contains(b, &place)));
        match (a, b) {
            (Region::Set(a), Region::Set(b)) => Term::either(&a.equals(b), &a.equals(b).or(&alike)),
            _ => alike,
        }
    }

    /// The allocated part of the region as a value. It must mention no bound variable.
    pub fn region_value(&mut self, region: &Region, view: &View) -> Term {
        if let Region::Set(set) = region {
            return set.clone();
        }
        let (set, (bound, place)) = (self.arbitrary("set", LOCSET), self.any_place());
        let inside = self.contains(region, &place).and(&place.object.less(&self.allocation(view)));
        let meaning = Term::for_all(bound, self.is_member(&set, &place).equals(&inside));
        self.assume(meaning);
        set
    }
}
