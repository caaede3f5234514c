//! The build's subclasses of JDK classes for which built-in postconditions cannot be assumed.
//!
//! The specs describe only the JDK's own code. For example, a `LinkedHashMap` that overrides `removeEldestEntry` breaks
//! the postcondition of `put`.

use jvouch_semantics::model::{ClassId, FieldId, Flags, MethodId, Type};
use jvouch_semantics::{ClassKey, Db, class, field, implementation, method, overridden_methods};

use super::{is_of_object, library_ghosts};
use crate::*;

/// The JDK types whose methods the class overrides, not counting the methods of `Object`. An interface counts only if
/// it has ghost state.
#[salsa::tracked(returns(deref))]
fn customised_types(db: &dyn Db, key: ClassKey) -> Vec<ClassId> {
    let own = supertypes(db, key.id(db)).iter().filter(|it| is_seen(db, **it)).filter_map(|it| class(db, *it));
    let overriders = own.flat_map(|it| &it.methods).filter(|it| !is_of_object(db, it.id));
    let mut types: Vec<ClassId> = overriders.flat_map(|it| overridden_methods(db, it.id)).map(|it| it.class).collect();
    types.sort();
    types.dedup();
    let has_state = |id| class(db, id).is_some_and(|it| !it.is_interface()) || library_ghosts(db, id).next().is_some();
    types.retain(|it| is_in_jdk(db, *it) && has_state(*it));
    types
}

/// Whether the subclass overrides something that the methods of a JDK type may call.
fn customises(db: &dyn Db, subclass: ClassId, library: ClassId) -> bool {
    let is_related = |it: &ClassId| extends(db, *it, library) || extends(db, library, *it);
    library.0 != OBJECT && customised_types(db, subclass.key(db)).iter().any(is_related)
}

/// The classes whose instances may break the built-in postconditions of the method, for a receiver of static class
/// `known`. `is_exact` says that there is no virtual dispatch, as in a call through `super`.
pub fn customising_classes(db: &dyn Db, id: MethodId, known: ClassId, is_exact: bool) -> Vec<ClassId> {
    let declared = method(db, id);
    if declared.is_constructor() {
        // A copy constructor fills the new collection through methods that a subclass may override.
        let copies = declared.parameters.iter().filter_map(|it| it.ty.class_id()).any(|it| holds_elements(db, it));
        return own_subtypes(db, known).filter(|it| copies && customises(db, *it, id.class)).collect();
    }
    if declared.flags.intersects(Flags::STATIC | Flags::MODEL) || contract(db, id).ensures().next().is_none() {
        return Vec::new();
    }
    if equals_of(db, ClassId::named(OBJECT)) == Some(id) {
        return if is_exact { Vec::new() } else { lawless_classes(db, known).to_vec() };
    }
    let overrides = |subclass| !is_exact && implementation(db, subclass, id).is_some_and(|it| is_seen(db, it.class));
    own_subtypes(db, known).filter(|it| overrides(*it) || customises(db, *it, id.class)).collect()
}

/// The build's classes whose instances may behave differently from what their ghost state says, when they are passed as
/// arguments of the JDK type `declared`.
pub fn customised_arguments(db: &dyn Db, declared: ClassId) -> &[ClassId] {
    #[salsa::tracked(returns(deref))]
    fn arguments_query(db: &dyn Db, key: ClassKey) -> Vec<ClassId> {
        let id = key.id(db);
        // Streams and functions are exempt. No overrider changes what a stream wraps, and the ghost state of a function
        // says only how it was made.
        let is_stream = !owner_fields(db, id).is_empty() && !holds_elements(db, id);
        let has_value = !is_stream && library_ghosts(db, id).next().is_some();
        let is_function = class(db, id).is_some_and(|it| it.methods.iter().any(|it| is_function_method(db, it.id)));
        own_subtypes(db, id).filter(|it| has_value && !is_function && customises(db, *it, id)).collect()
    }
    arguments_query(db, declared.key(db))
}

/// The classes that invalidate the postconditions of a view or wrapper when one of their instances is behind it.
pub fn customised_owners(db: &dyn Db, owner_field: FieldId) -> &[ClassId] {
    #[salsa::tracked(returns(deref))]
    fn owners_query(db: &dyn Db, key: ClassKey) -> Vec<ClassId> {
        let names: Vec<_> = owner_fields(db, key.id(db)).iter().map(|it| field(db, *it).name).collect();
        let family = all_owner_fields(db).iter().filter(|it| names.contains(&field(db, **it).name));
        let mut owners: Vec<ClassId> = family
            .flat_map(|root| crate::known_descendants(db, root.class).filter(|it| customises(db, *it, root.class)))
            .collect();
        owners.sort();
        owners.dedup();
        owners
    }
    owners_query(db, owner_field.class.key(db))
}

/// The ghost fields that stand for the contents of a collection or text, if a class of the build stores those contents
/// in its own fields.
pub fn self_kept_contents(db: &dyn Db, id: ClassId) -> &[FieldId] {
    #[salsa::tracked(returns(deref))]
    fn self_kept_query(db: &dyn Db, key: ClassKey) -> Vec<FieldId> {
        let is_contents =
            |it: &FieldId| !field(db, *it).flags.contains(Flags::FINAL) && field(db, *it).ty != Type::BOOLEAN;
        let is_kept = |it: &FieldId| own_subtypes(db, key.id(db)).any(|subclass| customises(db, subclass, it.class));
        library_ghosts(db, key.id(db)).filter(is_contents).filter(is_kept).collect()
    }
    self_kept_query(db, id.key(db))
}
