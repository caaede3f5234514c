//! Objects that share their state: a view and the collection behind it, or a stream and its wrappers.
//!
//! A built-in spec puts ghost fields `in` a final ghost field that holds their *owner*. A write to such a field of one
//! object may change those of every other object with the same owner. Owner fields of the same name form one *family*.

use jvouch_contracts::*;
use jvouch_escape::{keeps_default, raised_flags};
use jvouch_ir::{Sort, Term};
use jvouch_semantics::field;
use jvouch_semantics::model::{ClassId, FieldId, MethodId, Name, Type};

use super::Translator;
use crate::memory::{Place, Region, Snapshot};
use crate::vocabulary::Set;

const REFERENCES: HeapField = HeapField::Elements(ElementKind::Reference);

/// A write to shared state. If `object_and_owner` is None, it may be to any object.
#[derive(PartialEq)]
struct SharedWrite {
    guard: Term,
    family: Name,
    object_and_owner: Option<(Term, Term)>,
}

impl Translator<'_> {
    fn family(&self, owner_field: FieldId) -> Name {
        field(self.db, owner_field).name
    }

    fn is_own_by_default(&self, owner_field: FieldId) -> bool {
        default_of(self.db, owner_field).is_some() && keeps_default(self.db, owner_field)
    }

    /// Whether two objects that the unit sees may have the same owner in this field.
    pub(crate) fn may_share(&self, owner_field: FieldId) -> bool {
        self.vocabulary.departures.contains(&self.family(owner_field))
            || !namesakes(self.db, owner_field).all(|it| self.is_own_by_default(it))
    }

    /// Whether no object that the unit sees has the flag.
    pub(crate) fn is_always_false(&self, flag: FieldId) -> bool {
        !self.vocabulary.departures.contains(&self.family(flag))
            && namesakes(self.db, flag).all(|it| keeps_default(self.db, it))
    }

    /// Records that the result of a call, in code or in a spec, may share another object's state or have a flag set.
    pub(crate) fn note_departures(&mut self, callee: MethodId) {
        for &id in shared_by_result(self.db, callee).iter().chain(raised_flags(self.db, callee)) {
            let family = self.family(id);
            self.vocabulary.departures.insert(family);
        }
    }

    /// The formula that no other object that existed before the unit shares this one's state.
    pub(crate) fn is_unshared(&mut self, object: &Term) -> Term {
        self.apply("is unshared", &[object], Sort::Bool)
    }

    pub(crate) fn owner_of(&mut self, owner_field: FieldId, object: &Term) -> Term {
        let stored = self.load(HeapField::Declared(owner_field), object, &Snapshot::Current);
        if default_of(self.db, owner_field).is_none() {
            return stored;
        }
        let origin = self.origin.clone();
        let is_alone = if self.is_own_by_default(owner_field) { Term::bool(true) } else { self.is_unshared(&stored) };
        object.less(&self.allocation(&origin)).and(&is_alone).choose(object, &stored)
    }

    fn active_owner(&self, heap_field: HeapField) -> Option<FieldId> {
        owner_field_of(self.db, heap_field).filter(|it| self.may_share(*it))
    }

    /// The owner fields of the classes and fields that the unit mentions, where objects may share them.
    fn active_owners(&self) -> Set<FieldId> {
        let of_fields = self.known_fields().into_iter().filter_map(|it| owner_field_of(self.db, it));
        let classes = self.vocabulary.types.iter().filter_map(Type::class_id);
        let of_types = classes.flat_map(|it| owner_fields(self.db, it)).copied();
        of_fields.chain(of_types).filter(|it| self.may_share(*it)).collect()
    }

    /// Whether a write to either location may change the other, though their objects may differ.
    pub(crate) fn share_state(&mut self, first: (HeapField, &Term), second: (HeapField, &Term)) -> Term {
        match (self.active_owner(first.0), self.active_owner(second.0)) {
            (Some(a), Some(b)) if self.family(a) == self.family(b) => {
                self.owner_of(a, first.1).equals(&self.owner_of(b, second.1))
            }
            _ => Term::bool(false),
        }
    }

    /// The owner fields through which a write to this field of the object is shared, each with its condition.
    fn owners_at(&mut self, heap_field: Option<HeapField>, object: &Term) -> Vec<(Term, FieldId)> {
        match heap_field {
            Some(known) => self.active_owner(known).map(|it| (Term::bool(true), it)).into_iter().collect(),
            None => self
                .active_owners()
                .into_iter()
                .map(|it| (self.is_instance(object, &Type::class(it.class)), it))
                .collect(),
        }
    }

    fn shared_writes(&mut self, written: &Region) -> Vec<SharedWrite> {
        let (active, mut writes) = (self.active_owners(), Vec::new());
        for (guard, part) in written.parts() {
            let (heap_field, object) = match part {
                Region::Location(heap_field, object) => (Some(*heap_field), Some(object)),
                Region::Range { kind, array, .. } => (Some(kind.map_or(REFERENCES, HeapField::Elements)), Some(array)),
                Region::Object(object) => (None, Some(object)),
                Region::Field(heap_field) => (Some(*heap_field), None),
                // These regions already include either all shared state or none of it.
                Region::Libraries | Region::Everything | Region::Unspecified => continue,
                _ => (None, None),
            };
            let of_arrays =
                active.iter().filter(|it| heap_field.is_none_or(|it| it == REFERENCES) && owns_arrays(self.db, **it));
            let mut found: Vec<_> =
                of_arrays.map(|it| (guard.clone(), *it, object.map(|it| (it.clone(), it.clone())))).collect();
            match (object, heap_field) {
                (Some(object), _) => {
                    for (applies, it) in self.owners_at(heap_field, object) {
                        found.push((guard.and(&applies), it, Some((object.clone(), self.owner_of(it, object)))));
                    }
                }
                (None, Some(known)) => found.extend(self.active_owner(known).map(|it| (guard.clone(), it, None))),
                (None, None) => found.extend(active.iter().map(|it| (guard.clone(), *it, None))),
            }
            for (guard, owner_field, object_and_owner) in found {
                let write = SharedWrite { guard, family: self.family(owner_field), object_and_owner };
                writes.extend((!writes.contains(&write)).then_some(write));
            }
        }
        writes
    }

    /// The locations that may change together with the region. `starting` is under construction, and shares nothing
    /// yet.
    pub(crate) fn shared_with(&mut self, written: &Region, starting: Option<&Term>) -> Region {
        let mut regions = Vec::new();
        for SharedWrite { guard, family, object_and_owner } in self.shared_writes(written) {
            if object_and_owner.as_ref().is_some_and(|(object, _)| Some(object) == starting) {
                continue;
            }
            for member in self.known_fields() {
                let Some(owner_field) = owner_field_of(self.db, member).filter(|it| self.family(*it) == family) else {
                    continue;
                };
                let sharers = object_and_owner.as_ref().map_or(Region::Field(member), |(object, owner)| {
                    let (bound, any) = self.bound(Sort::Int);
                    let shares = any.differs(object).and(&self.owner_of(owner_field, &any).equals(owner));
                    Region::Over(vec![bound], Box::new(Region::Location(member, any).guarded(&shares)))
                });
                regions.push(sharers.guarded(&guard));
            }
            if self.active_owners().iter().any(|it| self.family(*it) == family && owns_arrays(self.db, *it)) {
                let array = object_and_owner.map_or(Region::Field(REFERENCES), |(object, owner)| {
                    Region::Location(REFERENCES, owner.clone()).guarded(&owner.differs(&object))
                });
                regions.push(array.guarded(&guard));
            }
        }
        Region::Union(regions)
    }

    /// Whether a frame allows a write to this place because it lists an object that shares the place's state.
    pub(crate) fn shares_with_listed(&mut self, place: &Place, frame: &Region) -> Term {
        let mut ways = Vec::new();
        for (applies, owner_field) in self.owners_at(place.heap_field, &place.object) {
            let owner = self.owner_of(owner_field, &place.object);
            for write in
                self.shared_writes(frame).into_iter().filter(|it| it.family == field(self.db, owner_field).name)
            {
                let Some((listed, its_owner)) = write.object_and_owner else { continue };
                ways.push(Term::all([
                    applies.clone(),
                    write.guard,
                    listed.differs(&place.object),
                    its_owner.equals(&owner),
                ]));
            }
        }
        Term::any(ways)
    }

    /// Candidate invariants that a loop does not change the collection behind an iterator. That may be a view which no
    /// variable holds.
    pub(crate) fn sources_are_kept(&mut self, cursor: &Term, class: ClassId, before: &Snapshot) -> Vec<Term> {
        let (db, known, mut candidates) = (self.db, self.known_fields(), Vec::new());
        for &link in known.iter().filter(|it| it.is_final(db) && owner_fields(db, class).is_empty()) {
            let HeapField::Declared(id) = link else { continue };
            let is_link = is_in_jdk(db, id.class) && extends(db, class, id.class);
            let Some(walked) = field(db, id).ty.class_id().filter(|_| is_link) else { continue };
            let source = self.load(link, cursor, &Snapshot::Current);
            for &member in &known {
                if self.active_owner(member).is_some_and(|it| extends(db, walked, it.class)) {
                    let [now, then] = [&Snapshot::Current, before].map(|it| self.load(member, &source, it));
                    candidates.push(now.equals(&then));
                }
            }
        }
        candidates
    }

    /// Whether a write to this place of a new object may change an object that is not new.
    pub(crate) fn has_older_owner(&mut self, place: &Place, since: &Snapshot) -> Term {
        let (next, owners) = (self.allocation(since), self.owners_at(place.heap_field, &place.object));
        Term::any(
            owners
                .into_iter()
                .map(|(applies, it)| applies.and(&self.owner_of(it, &place.object).less(&next)))
                .collect::<Vec<_>>(),
        )
    }
}
