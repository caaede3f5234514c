//! The number that stands for all the objects which `equals` cannot tell apart.

use jvouch_contracts::*;
use jvouch_effects::{Node, Traits, summary};
use jvouch_ir::{Sort, Term};
use jvouch_semantics::model::{ClassId, Field, Flags, MethodId, Type};
use jvouch_semantics::{Db, class, method};

use super::{Cell, View};
use crate::builder::{is_null, non_null};
use crate::lowerer::Lowerer;

/// The JDK's classes, apart from collections and maps, whose instances come to equal other objects as they change.
const CHANGING_VALUES: [&str; 4] = ["java/util/Date", "java/util/Calendar", "java/util/BitSet", "java/util/Map$Entry"];

/// If the class's code is seen and it has a hash of its own, the fields that it may be made of.
fn hashed_fields(db: &dyn Db, id: ClassId) -> impl Iterator<Item = &Field> {
    let has_hash = nullary_method(db, id, "hashCode").is_some_and(|it| is_seen(db, it.class));
    let own = supertypes(db, id).iter().filter(move |it| has_hash && is_seen(db, **it));
    own.filter_map(move |it| class(db, *it)).flat_map(|it| &it.fields).filter(|it| !it.flags.contains(Flags::STATIC))
}

/// Whether an instance may come to equal other objects with no write to its own fields or elements.
fn is_deep(db: &dyn Db, id: ClassId, seen: &mut Vec<ClassId>) -> bool {
    if seen.contains(&id) {
        return false;
    }
    seen.push(id);
    let mut may_change = |ty: &Type| match class_of(db, ty) {
        Some(held) => {
            is_kind_of_container(db, held)
                || hashed_fields(db, held).any(|it| !it.flags.contains(Flags::FINAL))
                || is_deep(db, held, seen)
        }
        None => ty.element().is_some(),
    };
    supertypes(db, id).iter().any(|it| it.0 == MAP || CHANGING_VALUES.contains(&&*it.0))
        || hashed_fields(db, id).any(|it| may_change(&it.ty))
}

impl Lowerer<'_> {
    /// `first` is the type of the first argument of a call, which a collection or map may take as a key.
    pub fn note_key(&mut self, callee: MethodId, first: Option<&Type>) {
        let is_object = |ty: &Type| ty.is_variable() || ty.is_class(ClassId::named(OBJECT));
        if is_kind_of_container(self.db, callee.class)
            && method(self.db, callee).parameters.first().is_some_and(|it| is_object(&it.ty))
            && let Some(id) =
                first.and_then(|it| class_of(self.db, it)).filter(|it| is_deep(self.db, *it, &mut Vec::new()))
        {
            self.vocabulary.deep_keys.insert(id);
        }
    }

    /// What can change and decides which objects an instance of the class equals.
    fn state_behind_equality(&mut self, id: ClassId, object: &Term, view: &View) -> Vec<Term> {
        if self.vocabulary.deep_keys.contains(&id) {
            return vec![self.cell(Cell::World, view)];
        }
        if let Some(items) =
            self.native_field(COLLECTION, "items").filter(|_| extends(self.db, id, ClassId::named(COLLECTION)))
        {
            return vec![self.load(items, object, view)];
        }
        let is_own_hash = |it: &MethodId| is_seen(self.db, it.class);
        let hashes = [&id].into_iter().chain(descendants(self.db, id)).filter(|_| is_seen(self.db, id));
        let hashes: Vec<MethodId> =
            hashes.filter_map(|it| nullary_method(self.db, *it, "hashCode")).filter(is_own_hash).collect();
        let mut state = Vec::new();
        for hash in hashes {
            let read = summary(self.db, Node::Method(hash));
            let slots = if read.traits.contains(Traits::READS_ANYTHING) {
                heap_fields_of(self.db, &Type::class(id))
            } else {
                read.reads.keys().copied().collect()
            };
            for slot in slots.into_iter().filter(|it| matches!(it, HeapField::Declared(_)) && !it.is_final(self.db)) {
                state.push(self.load(slot, object, view));
            }
        }
        state
    }

    /// `\key(object)`, and the facts that make it exact for null, strings, boxes and enum constants.
    pub fn key(&mut self, object: &Term, ty: &Type, view: &View) -> (Term, Term) {
        let mut candidates: Vec<ClassId> =
            self.vocabulary.types.iter().filter_map(Type::class_id).chain(class_of(self.db, ty)).collect();
        candidates.sort();
        candidates.dedup();
        // The last that applies decides.
        candidates.retain(|it| !self.vocabulary.deep_keys.contains(it));
        candidates.extend(&self.vocabulary.deep_keys);
        let mut key = self.apply("key", &[object], Sort::Int);
        for &id in &candidates {
            let state = self.state_behind_equality(id, object, view);
            if !state.is_empty() {
                let operands: Vec<&Term> = state.iter().chain([object]).collect();
                let changing = self.apply(&format!("key of a {}", id.0), &operands, Sort::Int);
                key = non_null(object).and(&self.is_instance(object, &Type::class(id))).choose(&changing, &key);
            }
        }
        let mut facts = vec![is_null(object).equals(&is_null(&key))];
        for id in candidates {
            let value = match unboxed(id) {
                Some(primitive) => self.unbox(object, primitive),
                None if id.0 == STRING => self.string_contents(object, view),
                None if is_enum(self.db, &Type::class(id)) => object.clone(),
                None => continue,
            };
            let forward = self.apply(&format!("key of {}", id.0), &[&value], Sort::Int);
            let backward = self.apply(&format!("{} of key", id.0), &[&key], value.sort().clone());
            let is_such = non_null(object).and(&self.is_instance(object, &Type::class(id)));
            facts.push(self.apply(&format!("is key of {}", id.0), &[&key], Sort::Bool).equals(&is_such));
            facts.push(is_such.implies(&forward.equals(&key).and(&backward.equals(&value))));
        }
        (key, Term::all(facts))
    }
}
