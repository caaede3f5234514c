//! Sets of locations: written frames, inferred ones, and values of `\locset`.

use jvouch_contracts::{ElementKind, HeapField};
use jvouch_ir::{Bound, Quantifier, Sort, Term};

use super::Memory;
use super::{LOCSET, Snapshot};
use crate::emitter::null;

/// One location. `code` is the index of an element, or a negative number for any other field.
#[derive(Clone)]
pub(crate) struct Place {
    /// None if the field is unknown.
    pub heap_field: Option<HeapField>,
    /// Null for a static field.
    pub object: Term,
    pub code: Term,
}

#[derive(Clone)]
pub(crate) enum Region {
    Union(Vec<Region>),
    /// One field of one object. For [`HeapField::Elements`], all the elements of the array.
    Location(HeapField, Term),
    /// The elements `from <= i < to` of an array, of any kind if none is given.
    Range {
        kind: Option<ElementKind>,
        array: Term,
        from: Term,
        to: Term,
    },
    Object(Term),
    /// This field in every object.
    Field(HeapField),
    /// Whatever code with neither source nor spec can write.
    Libraries,
    /// The fields declared in files with no specs, and the model and hidden fields that may depend on them.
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

    pub(crate) fn guarded(self, guard: &Term) -> Region {
        match guard.as_bool() {
            Some(true) => self,
            Some(false) => Region::EMPTY,
            None => Region::Guarded(guard.clone(), Box::new(self)),
        }
    }

    /// Flattens the region into the parts of its union, each with the condition under which it is included.
    pub(crate) fn parts(&self) -> Vec<(Term, &Region)> {
        match self {
            Region::Union(regions) => regions.iter().flat_map(Region::parts).collect(),
            Region::Guarded(guard, region) => {
                region.parts().into_iter().map(|(it, part)| (guard.and(&it), part)).collect()
            }
            _ => vec![(Term::bool(true), self)],
        }
    }
}

/// The parts of a region, each under its guard and its bound variables.
pub(crate) struct Places(Vec<(Term, Vec<Bound>, Within)>);

enum Within {
    /// A place, with the condition under which it is in the region.
    Place(Term, Place),
    Region(Places),
}

impl Places {
    /// The formula that every place passes the test.
    pub fn all(self, test: &mut dyn FnMut(&Place) -> Term) -> Term {
        let each = self.0.into_iter().map(|(guard, bound, within)| {
            let holds = match within {
                Within::Place(inside, place) => inside.implies(&test(&place)),
                Within::Region(inner) => inner.all(test),
            };
            guard.implies(&Term::for_all(bound, holds))
        });
        Term::all(each.collect::<Vec<_>>())
    }
}

impl Memory<'_> {
    fn field_code(&mut self, heap_field: HeapField) -> Term {
        let heap_field = if matches!(heap_field, HeapField::State(_)) { HeapField::AllStates } else { heap_field };
        Term::int(-1 - self.numbering.heap_fields.insert_full(heap_field).0 as i64)
    }

    pub(crate) fn any_place(&mut self) -> (Vec<Bound>, Place) {
        let ((object_bound, object), (code_bound, code)) = (self.bound(Sort::Int), self.bound(Sort::Int));
        (vec![object_bound, code_bound], Place { heap_field: None, object, code })
    }

    /// An arbitrary location of the field, with its bound variables. It is in `object` if given, and otherwise in any.
    pub(crate) fn any_place_in(&mut self, heap_field: HeapField, object: Option<&Term>) -> (Vec<Bound>, Place) {
        let mut bound = Vec::new();
        let mut any = |this: &mut Self| {
            let (variable, term) = this.bound(Sort::Int);
            bound.push(variable);
            term
        };
        let object = if heap_field.is_static(self.db) { null() } else { object.cloned().unwrap_or_else(|| any(self)) };
        let code = if matches!(heap_field, HeapField::Elements(_)) { any(self) } else { self.field_code(heap_field) };
        (bound, Place { heap_field: Some(heap_field), object, code })
    }

    /// Whether the place is not allocated after the snapshot. Static fields and objects made by specs never are.
    pub(crate) fn is_not_new(&mut self, place: &Place, snapshot: &Snapshot) -> Term {
        if place.heap_field.is_some_and(|it| it.is_static(self.db)) {
            Term::bool(true)
        } else {
            place.object.less(&self.allocation(snapshot))
        }
    }

    pub(crate) fn value_at(&mut self, component: &Term, place: &Place) -> Term {
        match place.heap_field {
            Some(HeapField::Elements(_)) => component.select(&place.object).select(&place.code),
            Some(heap_field) if heap_field.is_static(self.db) => component.clone(),
            _ => component.select(&place.object),
        }
    }

    pub(crate) fn is_member(&mut self, set: &Term, place: &Place) -> Term {
        self.apply("member", &[set, &place.object, &place.code], Sort::Bool)
    }

    fn is_in_field(&mut self, heap_field: HeapField, place: &Place) -> Term {
        match (heap_field, place.heap_field) {
            (_, Some(own)) => Term::bool(heap_field.covers(own)),
            (HeapField::Elements(_), None) => null().at_most(&place.code),
            (_, None) => place.code.equals(&self.field_code(heap_field)),
        }
    }

    pub(crate) fn contains(&mut self, region: &Region, place: &Place) -> Term {
        let is_static = place.heap_field.is_some_and(|it| it.is_static(self.db));
        match region {
            Region::Union(regions) => Term::any(regions.iter().map(|it| self.contains(it, place)).collect::<Vec<_>>()),
            Region::Location(heap_field, _) if heap_field.is_static(self.db) => self
                .is_in_field(*heap_field, place)
                .and(&if is_static { Term::bool(true) } else { place.object.equals(&null()) }),
            Region::Location(heap_field, object) => {
                self.is_in_field(*heap_field, place).and(&place.object.equals(object))
            }
            Region::Range { kind, array, from, to } => {
                let is_element = match (kind, place.heap_field) {
                    (None, Some(heap_field)) => Term::bool(matches!(heap_field, HeapField::Elements(_))),
                    _ => self.is_in_field(HeapField::Elements(kind.unwrap_or(ElementKind::Reference)), place),
                };
                Term::all([is_element, place.object.equals(array), place.code.within(from, to)])
            }
            Region::Object(_) if is_static => Term::bool(false),
            Region::Object(object) => place.object.equals(object).and(&object.differs(&null())),
            Region::Field(heap_field) => self.is_in_field(*heap_field, place),
            Region::Libraries => Term::bool(place.heap_field.is_none_or(|it| it.is_open_to_libraries(self.db))),
            Region::Unspecified => Term::bool(
                place
                    .heap_field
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

    /// The locations in the region, in a form that can be quantified over.
    pub(crate) fn places(&mut self, region: &Region) -> Places {
        let mut parts = Vec::new();
        for (guard, part) in region.parts() {
            let (bound, place) = match part {
                Region::Over(bound, inner) => {
                    parts.push((guard, bound.clone(), Within::Region(self.places(inner))));
                    continue;
                }
                Region::Location(heap_field, object) => self.any_place_in(*heap_field, Some(object)),
                Region::Range { kind: Some(kind), array, .. } => {
                    self.any_place_in(HeapField::Elements(*kind), Some(array))
                }
                Region::Field(heap_field) => self.any_place_in(*heap_field, None),
                Region::Object(object) | Region::Range { array: object, .. } => {
                    let (bound, code) = self.bound(Sort::Int);
                    (vec![bound], Place { heap_field: None, object: object.clone(), code })
                }
                _ => self.any_place(),
            };
            let is_element = matches!(place.heap_field, Some(HeapField::Elements(_)));
            let is_real =
                if is_element { place.code.within(&null(), &self.length(&place.object)) } else { Term::bool(true) };
            let inside = is_real.and(&self.contains(part, &place));
            parts.push((guard, bound, Within::Place(inside, place)));
        }
        Places(parts)
    }

    pub(crate) fn is_subset(&mut self, part: &Region, whole: &Region) -> Term {
        self.places(part).all(&mut |place| self.contains(whole, place))
    }

    pub(crate) fn are_disjoint(&mut self, a: &Region, b: &Region) -> Term {
        let has_set = |it: &Region| it.parts().iter().any(|(_, part)| matches!(part, Region::Set(_)));
        let (listed, tested) = if has_set(a) { (b, a) } else { (a, b) };
        self.places(listed).all(&mut |place| self.contains(tested, place).not())
    }

    pub(crate) fn regions_equal(&mut self, a: &Region, b: &Region) -> Term {
        let (bound, place) = self.any_place();
        let alike = Term::for_all(bound, self.contains(a, &place).equals(&self.contains(b, &place)));
        match (a, b) {
            (Region::Set(a), Region::Set(b)) => Term::either(&a.equals(b), &a.equals(b).or(&alike)),
            _ => alike,
        }
    }

    /// The allocated part of the region as a `\locset` value. The region must mention no bound variable.
    pub(crate) fn region_value(&mut self, region: &Region, snapshot: &Snapshot) -> Term {
        if let Region::Set(set) = region {
            return set.clone();
        }
        let (set, (bound, place)) = (self.arbitrary("set", LOCSET), self.any_place());
        let inside = self.contains(region, &place).and(&place.object.less(&self.allocation(snapshot)));
        let meaning = Term::for_all(bound, self.is_member(&set, &place).equals(&inside));
        self.assume(meaning);
        set
    }
}
