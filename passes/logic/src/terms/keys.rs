//! The meaning of `\key`: a number that is the same for exactly those objects that `equals` cannot tell apart.

use jvouch_contracts::*;
use jvouch_effects::{Node, Traits, summary};
use jvouch_ir::{Sort, Term};
use jvouch_semantics::model::{ClassId, ClassKind, FieldId, Flags, MethodId, Span, Type};
use jvouch_semantics::{Db, class, field, method};

use super::{Scope, Translator};
use crate::emitter::{is_null, non_null};
use crate::memory::{HeapVariable, Snapshot};

/// The mutable fields that decide which objects an instance of the class equals. None if that may depend on anything.
fn equality_fields(db: &dyn Db, id: ClassId) -> Option<Vec<HeapField>> {
    let equals = equals_of(db, id).filter(|it| it.class.0 != OBJECT && !is_immutable(&Type::class(id)));
    let deciding = if is_seen(db, id) {
        equals.into_iter().chain(nullary_method(db, id, "hashCode")).collect()
    } else {
        Vec::from_iter(equals)
    };
    let mut fields = Vec::new();
    for decider in deciding.into_iter().filter(|it| it.class.0 != OBJECT && !contract(db, *it).is_stateless) {
        let read = summary(db, Node::Method(decider));
        match read.traits.contains(Traits::READS_ANYTHING) {
            true if is_seen(db, decider.class) => fields.extend(heap_fields_of(db, &Type::class(id))),
            true => return None,
            false if is_seen(db, decider.class) => fields.extend(read.reads.keys()),
            false => {
                let ghosts = heap_fields_of(db, &Type::class(id)).into_iter();
                fields.extend(
                    ghosts.filter(
                        |it| matches!(it, HeapField::Declared(it) if field(db, *it).flags.contains(Flags::GHOST)),
                    ),
                )
            }
        }
    }
    fields.retain(|it| {
        matches!(it, HeapField::Declared(field) if extends(db, id, field.class))
            && !it.is_final(db)
            && !it.is_static(db)
    });
    fields.sort();
    fields.dedup();
    Some(fields)
}

/// Whether a write to the field may change which objects its object equals.
pub(crate) fn decides_equality(db: &dyn Db, written: HeapField) -> bool {
    let HeapField::Declared(id) = written else { return false };
    let decides = |class| equality_fields(db, class).is_none_or(|it| it.contains(&written));
    if is_seen(db, id.class) {
        own_subtypes(db, id.class).any(decides)
    } else {
        holds_elements(db, id.class) || decides(id.class)
    }
}

/// Whether equality for this type may change without a write to the object's own fields, as when an element changes.
fn is_deep(db: &dyn Db, ty: &Type, seen: &mut Vec<ClassId>) -> bool {
    let Some(id) = class_of(db, ty) else { return false };
    if equals_of(db, id).is_none_or(|it| it.class.0 == OBJECT) {
        let below =
            own_subtypes(db, id).filter(|it| is_seen(db, id) && *it != id && !seen.contains(it)).collect::<Vec<_>>();
        return below
            .into_iter()
            .any(|it| equals_of(db, it).is_some_and(|it| it.class.0 != OBJECT) && is_deep(db, &Type::class(it), seen));
    }
    if is_immutable(ty) || is_seen(db, id) && seen.contains(&id) {
        return false;
    }
    seen.push(id);
    let own = supertypes(db, id).iter().filter(|it| is_seen(db, **it)).filter_map(|it| class(db, *it));
    let held = own.flat_map(|it| &it.fields).filter(|it| !it.flags.contains(Flags::STATIC)).map(|it| &it.ty);
    let arguments = ty
        .as_class()
        .into_iter()
        .flat_map(|it| it.arguments())
        .map(|it| it.as_wildcard().and_then(|it| it.bound()).unwrap_or(it));
    let mut may_change = |part: &Type| match class_of(db, part) {
        _ if part.is_class(ClassId::named(OBJECT)) => true,

        // A library's interface may be implemented by any class, including a mutable one.
        Some(part_class)
            if !is_seen(db, part_class)
                && !is_immutable(part)
                && class(db, part_class).is_some_and(|it| it.is_interface()) =>
        {
            true
        }
        Some(part_class) => {
            let mut classes = own_subtypes(db, part_class).chain([part_class]);
            classes.any(|it| equality_fields(db, it).is_none_or(|it| !it.is_empty())) || is_deep(db, part, seen)
        }
        None => part.element().is_some(),
    };
    equality_fields(db, id).is_none() || held.chain(arguments).any(&mut may_change)
}

/// Whether all instances of the class keep the laws of `equals`, and always equal the same objects.
pub(super) fn has_fixed_keys(db: &dyn Db, id: ClassId) -> bool {
    let is_fixed =
        |id| equality_fields(db, id).is_some_and(|it| it.is_empty()) && !is_deep(db, &Type::class(id), &mut Vec::new());
    // A library may have subclasses of its own classes, and type arguments may hide what a class holds.
    let is_closed = class(db, id)
        .is_some_and(|it| it.type_parameters.is_empty() && (is_source(db, id) || it.flags.contains(Flags::FINAL)));
    let is_value = is_immutable(&Type::class(id)) || is_enum(db, &Type::class(id));
    is_value || is_closed && is_fixed(id) && own_subtypes(db, id).all(is_fixed) && lawless_classes(db, id).is_empty()
}

impl Translator<'_> {
    /// Records the type of a call's first argument, if the callee's built-in spec may use it as a key.
    pub(crate) fn note_key(&mut self, callee: MethodId, first: Option<&Type>) {
        let is_object = |ty: &Type| ty.is_variable() || ty.is_class(ClassId::named(OBJECT));
        if contract(self.db, callee).built_in
            && method(self.db, callee).parameters.first().is_some_and(|it| is_object(&it.ty))
            && let Some(first) =
                first.filter(|it| !is_immutable(it) && !it.any(&mut |it| matches!(it, Type::Captured(_))))
        {
            self.vocabulary.keys.insert(first.clone());
            self.activation.has_used_keys = true;
        }
    }

    /// Records that the code may change which objects some object equals, if a key may have been used before.
    pub(crate) fn note_change_of_key(&mut self, is_changed: impl FnOnce() -> bool) {
        let may_be_used =
            self.activation.has_used_keys || !self.locals.rounds.is_empty() && !self.vocabulary.keys.is_empty();
        self.vocabulary.changes_used_keys = self.vocabulary.changes_used_keys || may_be_used && is_changed();
    }

    /// The mutable state that decides which objects an instance of the class equals.
    fn state_behind_equality(&mut self, id: ClassId, object: &Term, snapshot: &Snapshot) -> Vec<Term> {
        let below = descendants(self.db, id).iter().filter(|_| is_seen(self.db, id));
        let fields = [&id].into_iter().chain(below).flat_map(|it| equality_fields(self.db, *it).unwrap_or_default());
        // A look-up also depends on the keys that were stored, so a write to any of them may change its answer.
        let state = |this: &mut Self, it| match this.vocabulary.changes_used_keys && is_seen(this.db, id) {
            true => this.heap_value(HeapVariable::Field(it), snapshot),
            false => this.load(it, object, snapshot),
        };
        fields.collect::<Vec<_>>().into_iter().map(|it| state(self, it)).collect()
    }

    /// The values that alone decide which objects a string, a box, an enum constant or a record of such equals.
    fn values_behind_equality(&mut self, id: ClassId, object: &Term, snapshot: &Snapshot) -> Option<Vec<Term>> {
        let db = self.db;
        match unboxed(id) {
            Some(primitive) => return Some(vec![self.unbox(object, primitive)]),
            None if id.0 == STRING => return Some(vec![self.string_contents(object, snapshot)]),
            None if is_enum(db, &Type::class(id)) => return Some(vec![object.clone()]),
            None => {}
        }
        let record = class(db, id).filter(|it| it.kind == ClassKind::Record && lawless_classes(db, id).is_empty())?;
        equals_of(db, id).filter(|it| method(db, *it).flags.contains(Flags::IMPLICIT))?;
        let mut values = Vec::new();
        for component in record.components.iter().map(|index| FieldId { class: id, index: *index }) {
            let (ty, value) = (&field(db, component).ty, self.load(HeapField::Declared(component), object, snapshot));
            match ty.class_id() {
                None if is_plain_value(ty) => values.push(value),
                Some(held) if is_immutable(ty) || is_enum(db, ty) => {
                    values.push(is_null(&value));
                    values.extend(self.values_behind_equality(held, &value, snapshot)?);
                }
                _ => return None,
            }
        }
        Some(values)
    }

    /// The classes of possible keys whose `equals` is not known to be an equivalence that `hashCode` respects.
    fn lawless_keys(&self) -> Vec<ClassId> {
        let noted = self.vocabulary.keys.iter().filter_map(|it| class_of(self.db, it));
        let mut classes: Vec<ClassId> = noted.flat_map(|it| lawless_classes(self.db, it)).copied().collect();
        classes.sort();
        classes.dedup();
        classes
    }

    /// Whether the object is null, or is known to be of a class that keeps the laws of `equals` and always equals the
    /// same objects.
    pub(crate) fn has_fixed_key(&mut self, object: &Term) -> Term {
        let db = self.db;
        let known: Vec<ClassId> =
            self.vocabulary.types.iter().chain(&self.vocabulary.keys).filter_map(Type::class_id).collect();
        let fixed = known.into_iter().filter(|it| has_fixed_keys(db, *it));
        let tests: Vec<Term> = fixed.map(|it| self.is_instance(object, &Type::class(it))).collect();
        is_null(object).or(&Term::any(tests))
    }

    /// The term for `\key(object)` at `place`, and the facts that define it exactly for null, strings, boxes, enum
    /// constants and records.
    pub(crate) fn key(&mut self, object: &Term, ty: &Type, scope: &Scope, place: Option<Span>) -> (Term, Term) {
        let snapshot = &scope.now;
        let mut candidates: Vec<ClassId> =
            self.vocabulary.types.iter().filter_map(Type::class_id).chain(class_of(self.db, ty)).collect();
        candidates.sort();
        candidates.dedup();
        // A key of static type `Object` may have any class, so any change of equality may affect it.
        let is_open =
            |ty: &Type| class_of(self.db, ty).is_some_and(|it| it.0 == OBJECT) && self.vocabulary.changes_keys;
        let deep = self.vocabulary.keys.iter().filter(|it| is_open(it) || is_deep(self.db, it, &mut Vec::new()));
        let deep: Vec<ClassId> = deep.filter_map(|it| class_of(self.db, it)).collect();
        let mut key = self.apply("key", &[object], Sort::Int);
        // If several classes apply, the last one wins.
        for &id in candidates.iter().filter(|it| !deep.contains(it)).chain(&deep) {
            let state = match deep.contains(&id) {
                true => vec![self.heap_value(HeapVariable::Version, snapshot)],
                false => self.state_behind_equality(id, object, snapshot),
            };
            if !state.is_empty() {
                let operands: Vec<&Term> = state.iter().chain([object]).collect();
                let changing = self.apply(&format!("key of a {}", id.0), &operands, Sort::Int);
                key = non_null(object).and(&self.is_instance(object, &Type::class(id))).choose(&changing, &key);
            }
        }
        // If `equals` breaks its laws, one comparison says nothing about the next. So each `\key` in a spec has its own
        // value in each state.
        let lawless = self.lawless_keys();
        if !lawless.is_empty() && !is_immutable(ty) {
            let is_lawless =
                Term::any(lawless.iter().map(|it| self.is_instance(object, &Type::class(*it))).collect::<Vec<_>>());
            let version = self.heap_value(HeapVariable::Version, snapshot);
            let (number, _) = self.vocabulary.key_places.insert_full(place);
            let any = self.apply(&format!("lawless key {number}"), &[&version, object], Sort::Int);
            key = non_null(object).and(&is_lawless).choose(&any, &key);
        }
        let mut facts = vec![is_null(object).equals(&is_null(&key))];
        for id in candidates {
            let Some(values) = self.values_behind_equality(id, object, snapshot) else { continue };
            let forward = self.apply(&format!("key of {}", id.0), &values.iter().collect::<Vec<_>>(), Sort::Int);
            let mut is_exact = forward.equals(&key);
            for (index, value) in values.iter().enumerate() {
                let backward = self.apply(&format!("{} {index} of key", id.0), &[&key], value.sort().clone());
                is_exact = is_exact.and(&backward.equals(value));
            }
            let is_such = non_null(object).and(&self.is_instance(object, &Type::class(id)));
            facts.push(self.apply(&format!("is key of {}", id.0), &[&key], Sort::Bool).equals(&is_such));
            // A quantified spec about the `int` keys of a map uses canonical boxes, so link this key to its canonical
            // box.
            if let Some(primitive) = unboxed(id).filter(|_| scope.is_ground(object) && !scope.is_symbolic()) {
                let (canonical, _) = self.canonical_box(&values[0], primitive);
                facts.push(is_such.implies(&self.apply("key", &[&canonical], Sort::Int).equals(&key)));
            }
            facts.push(is_such.implies(&is_exact));
        }
        (key, Term::all(facts))
    }
}
