//! Facts that follow from the type arguments of a collection. Built-in specs need them, but see only erased types.

use jvouch_contracts::*;
use jvouch_ir::{Sort, Term};
use jvouch_semantics::model::{ClassId, Type};
use jvouch_semantics::types::Types;
use jvouch_semantics::{Db, class, is_subtype};

use super::{Scope, Translator};

/// The type of a collection's elements, or of a map's keys.
fn key_type(db: &dyn Db, ty: &Type) -> Option<Type> {
    let above = supertypes(db, class_of(db, ty)?).iter().copied();
    let root = above
        .filter(|it| is_in_jdk(db, *it) && holds_elements(db, *it))
        .find(|it| all_owner_fields(db).iter().any(|own| own.class == *it))?;
    let first = Types::new(db).as_super(ty, root)?.arguments().first()?.clone();
    Some(match first.as_wildcard() {
        Some(jvouch_semantics::model::Wildcard::Extends(bound)) => bound.clone(),
        _ => first,
    })
}

/// Whether `compareTo` accepts any two values of the type.
fn is_self_comparable(db: &dyn Db, ty: &Type) -> bool {
    let comparable = Types::new(db).as_super(ty, ClassId::named("java/lang/Comparable"));
    let other = comparable.as_ref().and_then(|it| it.arguments().first());
    // The implementations of a JDK interface may not be comparable with each other, like the paths of two file systems.
    let is_open =
        ty.class_id().is_some_and(|it| is_in_jdk(db, it) && class(db, it).is_some_and(|it| it.is_interface()));
    let taken = other.map(|it| {
        if let Some(jvouch_semantics::model::Wildcard::Super(bound)) = it.as_wildcard() { bound } else { it }
    });
    !is_open && taken.is_some_and(|it| !it.is_wildcard() && is_subtype(db, ty, it))
}

impl Translator<'_> {
    /// The formula that no key of the set or map can have changed since it was inserted.
    pub(crate) fn has_fixed_keys(&mut self, collection: &Term) -> Term {
        self.vocabulary.asks_of_keys = true;
        self.apply("has fixed keys", &[collection], Sort::Bool)
    }

    /// The formula that the value can be compared with each key of the collection. Passing the collection as the value
    /// says that its keys can be compared with each other.
    pub(crate) fn is_comparable_in(&mut self, collection: &Term, value: &Term) -> Term {
        self.vocabulary.asks_of_order = true;
        self.apply("is comparable in", &[collection, value], Sort::Bool)
    }

    /// Assumes the facts that follow from the static types of the receiver and arguments of a JDK call.
    pub(crate) fn learn_static_types(&mut self, scope: &Scope, operands: &[(&Term, &Type)]) {
        let (db, vocabulary) = (self.db, &self.vocabulary);
        if !(vocabulary.asks_of_keys || vocabulary.asks_of_order)
            || vocabulary.is_polluted
            || is_in_jdk(db, scope.class)
        {
            return;
        }
        for (index, &(collection, ty)) in operands.iter().enumerate() {
            let Some(key) = key_type(db, ty) else { continue };
            let is_class = |it: &ClassId| class(db, *it).is_some() && !matches!(key, Type::Variable(_));
            if self.vocabulary.asks_of_keys
                && class_of(db, &key).filter(is_class).is_some_and(|it| super::keys::has_fixed_keys(db, it))
            {
                let fact = self.has_fixed_keys(collection);
                self.learn(scope, &fact.clone(), fact);
            }
            if self.vocabulary.asks_of_order && is_self_comparable(db, &key) {
                let fact = self.is_comparable_in(collection, collection);
                self.learn(scope, &fact.clone(), fact);
            }
            let value = operands.get(1).filter(|it| index == 0 && is_reference(it.1) && is_subtype(db, it.1, &key));
            if let Some((value, _)) = value.filter(|_| self.vocabulary.asks_of_order && is_self_comparable(db, &key)) {
                let fact = self.is_comparable_in(collection, value);
                self.learn(scope, &fact.clone(), fact);
            }
        }
    }
}
