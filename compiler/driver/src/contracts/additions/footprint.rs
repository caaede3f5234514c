//! What the verifier knows of a piece of code, in the terms of the stored records. Nothing else here calls a pass.

use std::collections::BTreeMap;

use jvouch_contracts::{ElementKind, HeapField};
use jvouch_effects::{Node, Object, Objects, Root, Traits, summary};
use jvouch_semantics::model::{ClassId, FieldId, Flags, MethodId};
use jvouch_semantics::{self as semantics, Database};

use super::declared::declaration;
use crate::contracts::code::{Body, Graph, Implementer, has_specs};
use crate::shipped::location::Location;
use crate::shipped::member::{Member, STATES, is_in_jdk, with_supertypes};

/// The reads or the writes of some code.
#[derive(Default)]
pub(super) struct Accesses {
    listed: Vec<(Location, Objects)>,
    is_everything: bool,
    /// All that code with neither source nor spec can reach by itself.
    is_opaque: bool,
    /// Each field of a class with no specs.
    is_wide: bool,
    /// Each declared state.
    has_states: bool,
}

#[derive(Default)]
pub(super) struct Footprint {
    pub writes: Accesses,
    pub reads: Accesses,
    /// The objects whose invariants it takes for granted, by class.
    assumes: Vec<(ClassId, Objects)>,
    /// The non-null fields that it takes to be set.
    pub needs: Vec<Member>,
    pub throws: Vec<ClassId>,
}

impl Footprint {
    /// Of the very method that a call names.
    pub fn of_declaration(db: &Database, call: Member) -> Footprint {
        Footprint::of(db, declaration(db, call).into_iter().flat_map(|it| it.methods(db)).map(|it| Node::Method(it.id)))
    }

    pub fn of_implementer(db: &Database, implementer: &Implementer) -> Footprint {
        match implementer.body {
            Body::Method(id) => Footprint::of(db, [Node::Method(id)]),
            Body::Lambda(owner, span) => Footprint::of(db, [Node::Lambda(owner, span)]),
            Body::Definition(_) => Footprint::default(),
            // It has no name, so all the code that stands in for the same method counts.
            Body::Compiled => {
                let of = implementer.of;
                let methods = with_supertypes(db, of.class).flat_map(|class| Member { class, ..of }.methods(db));
                Footprint::of(db, methods.map(|it| Node::Overriders(it.id, of.class)))
            }
        }
    }

    fn of(db: &Database, nodes: impl IntoIterator<Item = Node>) -> Footprint {
        let mut all = Footprint::default();
        for found in nodes.into_iter().map(|node| summary(db, node)) {
            all.writes.add(db, &found.writes);
            all.writes.is_everything |= found.traits.contains(Traits::WRITES_ANYTHING);
            all.writes.is_opaque |= found.traits.contains(Traits::OPAQUE);
            all.writes.is_wide |= found.traits.contains(Traits::WRITES_WIDELY);
            all.reads.add(db, &found.reads);
            all.reads.is_everything |= found.traits.contains(Traits::READS_ANYTHING);
            all.assumes.extend(found.assumes.iter().map(|(class, objects)| (*class, objects.clone())));
            all.needs.extend(found.needs.keys().map(|&id| Member::field(db, id)));
            all.throws.extend(&found.throws);
        }
        all
    }

    pub fn assumes_beyond<'a>(&'a self, foreseen: &'a Footprint) -> impl Iterator<Item = ClassId> {
        self.assumes.iter().filter(|it| !is_covered(it, &foreseen.assumes)).map(|(class, _)| *class)
    }
}

fn is_covered<K: PartialEq>((key, objects): &(K, Objects), by: &[(K, Objects)]) -> bool {
    by.iter().any(|(other, all)| other == key && (all.is_any() || all == objects))
}

impl Accesses {
    fn add(&mut self, db: &Database, accessed: &BTreeMap<HeapField, Objects>) {
        for (field, objects) in accessed {
            let location = match *field {
                HeapField::Declared(id) => {
                    let is_ghost = semantics::field(db, id).flags.intersects(Flags::GHOST | Flags::MODEL);
                    if is_ghost && is_in_jdk(db, id.class) {
                        Location::Library
                    } else {
                        Location::Field(Member::field(db, id))
                    }
                }
                HeapField::Elements(ElementKind::Primitive(kind)) => Location::Elements(kind.keyword().into()),
                HeapField::Elements(ElementKind::Reference) => Location::Elements("Object".into()),
                HeapField::State(state) if is_in_jdk(db, state.class) => Location::Library,
                HeapField::State(state) => Location::Field(Member::new(state.class, STATES)),
                HeapField::AllStates => {
                    self.has_states = true;
                    Location::Library
                }
                // A proof knows it only through queries, whose overriders are judged themselves.
                HeapField::Hidden => continue,
            };
            self.listed.push((location, objects.clone()));
        }
    }

    pub fn locations(&self) -> impl Iterator<Item = &Location> {
        self.listed.iter().map(|(location, _)| location)
    }

    /// Whether it may hold these contents of a parameter.
    pub fn includes_parameter(&self, contents: &Location) -> bool {
        let may_be_one = |it: &Object| matches!(it, Object::Any | Object::Path(Root::Parameter(_), _));
        self.is_everything || self.listed.iter().any(|it| it.0 == *contents && it.1.iter().any(may_be_one))
    }

    /// Whether it holds locations that it does not list.
    pub fn is_vague(&self) -> bool {
        self.is_everything || self.is_opaque || self.is_wide
    }

    pub fn includes(&self, graph: &Graph, db: &Database, location: &Location) -> bool {
        self.exceeds(graph, db, &Accesses::default(), location)
    }

    /// Whether it holds a part of the location that `foreseen` does not.
    pub fn exceeds(&self, graph: &Graph, db: &Database, foreseen: &Accesses, location: &Location) -> bool {
        let is_part = |it: &&(Location, Objects)| *location == Location::Everything || it.0 == *location;
        let is_listed = self.listed.iter().filter(is_part).any(|it| !is_covered(it, &foreseen.listed));
        let is_foreseen = foreseen.listed.iter().any(|(it, objects)| it == location && objects.is_any())
            || (*location != Location::Everything && foreseen.implies(graph, db, location));
        (is_listed || self.implies(graph, db, location)) && !is_foreseen
    }

    fn implies(&self, graph: &Graph, db: &Database, location: &Location) -> bool {
        self.is_everything
            || match location {
                Location::Field(field) => {
                    (self.is_opaque && !graph.is_proved(field.class))
                        || (self.is_wide && !has_specs(db, field.class))
                        || (self.has_states && field.name == STATES)
                }
                Location::Everything => self.is_vague(),
                Location::Elements(_) | Location::Library | Location::Confined(_) => self.is_opaque,
            }
    }

    /// What code that jvouch has not seen does by itself, without the code of this build that it may call back.
    pub fn without_callbacks(self, is_opaque: bool) -> Accesses {
        Accesses { is_opaque: self.is_opaque || is_opaque, ..Accesses::default() }
    }
}

/// The ghost fields of the JDK to which the built-in specs give a default, for an instance of the class.
pub(super) fn defaults_of(db: &Database, class: ClassId) -> impl Iterator<Item = FieldId> {
    jvouch_contracts::defaulted_fields(db, class)
}

/// Whether its default is false. Otherwise it names the owner of the object's state, which is the object itself.
pub(super) fn is_flag(db: &Database, field: FieldId) -> bool {
    jvouch_contracts::default_of(db, field) == Some(jvouch_contracts::GhostDefault::False)
}

pub(super) fn keeps_default(db: &Database, field: FieldId) -> bool {
    jvouch_escape::keeps_default(db, field)
}

pub(super) fn may_depart(db: &Database, method: MethodId, field: FieldId) -> bool {
    jvouch_escape::may_make(db, method, field)
}

/// Whether proofs take the array or collection in this field to stay as its class's initializer left it.
pub(super) fn is_constant_table(db: &Database, field: Member) -> bool {
    let holds_contents = |&id: &FieldId| Location::contents_of(db, &semantics::field(db, id).ty).is_some();
    field.as_field(db).filter(holds_contents).is_some_and(|id| jvouch_escape::is_never_written(db, id))
}

/// Whether its `equals` is not known to be an equivalence that its `hashCode` respects.
pub(super) fn is_lawless(db: &Database, class: ClassId) -> bool {
    jvouch_contracts::lawless_classes(db, class).contains(&class)
}

/// Whether the method is proved to keep the contracts that it inherits from the JDK.
pub(super) fn keeps_built_in_contract(db: &Database, method: MethodId) -> bool {
    jvouch_contracts::is_specified(db, method) && jvouch_contracts::contract(db, method).modelled.is_empty()
}

/// Whether its result is never null.
pub(super) fn gives_object(db: &Database, method: MethodId) -> bool {
    jvouch_contracts::returns_object(db, method)
}

/// Whether a lambda could stand in its place.
pub(super) fn is_function(db: &Database, method: MethodId) -> bool {
    let is_alone = |id: MethodId| {
        let above = with_supertypes(db, id.class).filter_map(|it| semantics::class(db, it)).flat_map(|it| &it.methods);
        above
            .filter(|it| jvouch_contracts::is_function_method(db, it.id))
            .map(|it| it.name)
            .all(|it| it == semantics::method(db, id).name)
    };
    semantics::overridden_methods(db, method)
        .iter()
        .any(|&it| jvouch_contracts::is_function_method(db, it) && is_alone(it))
}

/// Whether the field is given only new objects, to which nothing else refers.
pub(super) fn owns_its_object(db: &Database, field: FieldId) -> bool {
    jvouch_contracts::contents(db, field).is_new && jvouch_escape::is_sole_reference(db, field)
}

/// Whether it has a precondition that the callers of a method which it overrides do not see.
pub(super) fn has_own_precondition(db: &Database, method: MethodId) -> bool {
    let called = jvouch_contracts::contract(db, method);
    called.has_precondition() && !called.unguarded.is_empty()
}
