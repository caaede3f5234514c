//! The number that stands for all the objects which `equals` cannot tell apart.

use jvouch_contracts::*;
use jvouch_effects::{Node, Traits, summary};
use jvouch_ir::{Sort, Term};
use jvouch_semantics::model::{ClassId, MethodId, Type};

use super::View;
use crate::builder::{is_null, non_null};
use crate::lowerer::Lowerer;

impl Lowerer<'_> {
    /// What can change and decides which objects an instance of the class equals.
    fn state_behind_equality(&mut self, id: ClassId, object: &Term, view: &View) -> Vec<Term> {
        if let Some(items) =
            self.native_field(COLLECTION, "items").filter(|_| extends(self.db, id, ClassId::named(COLLECTION)))
        {
            return vec![self.load(items, object, view)];
        }
        let is_own_hash = |it: &MethodId| is_source(self.db, it.class);
        let hashes = [&id].into_iter().chain(descendants(self.db, id)).filter(|_| is_source(self.db, id));
        let hashes: Vec<MethodId> =
            hashes.filter_map(|it| nullary_method(self.db, *it, "hashCode")).filter(is_own_hash).collect();
        let mut state = Vec::new();
        for hash in hashes {
            let read = summary(self.db, Node::Method(hash));
            let slots = if read.traits.contains(Traits::READS_ANYTHING) {
                slots_of(self.db, &Type::class(id))
            } else {
                read.reads.keys().copied().collect()
            };
            for slot in slots.into_iter().filter(|it| matches!(it, Slot::Field(_)) && !it.is_final(self.db)) {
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
