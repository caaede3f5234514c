//! Finds the members that use a field or synchronize, so that few bodies are read.

use jvouch_contracts::{HeapField, extends, operation};
use jvouch_semantics::model::{ClassId, FieldId, Flags};
use jvouch_semantics::tree::Owner;
use jvouch_semantics::*;

pub(crate) fn file_of(db: &dyn Db, id: ClassId) -> Option<File> {
    class(db, id).filter(|_| jvouch_contracts::is_source(db, id))?.anchor.map(|it| it.file())
}

pub(crate) fn members_in(db: &dyn Db, file: File) -> impl Iterator<Item = Owner> {
    classes_in(db, file).iter().flat_map(|it| owners(db, *it)).map(|it| it.owner)
}

pub(crate) fn all_members(db: &dyn Db) -> impl Iterator<Item = Owner> {
    source_files(db).iter().flat_map(|it| members_in(db, *it))
}

pub(crate) fn fields_of(db: &dyn Db, id: ClassId) -> impl Iterator<Item = FieldId> {
    (0..class(db, id).map_or(0, |it| it.fields.len() as u32)).map(move |index| FieldId { class: id, index })
}

/// Whether the member is a constructor or an instance initializer.
pub(crate) fn is_constructing_object(db: &dyn Db, owner: Owner) -> bool {
    !matches!(owner, Owner::Method(it) if !method(db, it).is_constructor())
        && !owners(db, owner.class()).iter().any(|it| it.owner == owner && it.is_static)
}

/// The members that may use the field.
pub(crate) fn users(db: &dyn Db, id: FieldId) -> &[Owner] {
    jvouch_escape::field_users(db, id)
}

/// Whether the member builds the object or class that has the field.
pub(crate) fn is_constructing(db: &dyn Db, owner: Owner, id: FieldId) -> bool {
    let is_static = owners(db, owner.class()).iter().any(|it| it.owner == owner && it.is_static);
    let builds = !matches!(owner, Owner::Method(it) if !method(db, it).is_constructor());
    match HeapField::Declared(id).is_static(db) {
        true => builds && is_static && owner.class() == id.class,
        false => builds && !is_static && extends(db, owner.class(), id.class),
    }
}

/// The members of the file that call a method of the JDK which takes a lock, runs a task or the like.
#[salsa::tracked(returns(deref))]
pub(crate) fn operating_members(db: &dyn Db, file: File) -> Vec<Owner> {
    let operates = |it: &Owner| {
        uses(db, body_owner(db, *it))
            .calls
            .iter()
            .any(|it| operation(db, *it).is_some_and(|it| it != jvouch_contracts::Operation::Count))
    };
    members_in(db, file).filter(operates).collect()
}

/// Returns false only if no code in the file runs under a lock that it or a helper takes.
#[salsa::tracked(returns(copy))]
pub(crate) fn may_lock(db: &dyn Db, file: File) -> bool {
    let is_served =
        |it: Owner| uses(db, body_owner(db, it)).calls.iter().any(|it| crate::helpers::service(db, *it).is_some());
    locks_itself(db, file) || has_locks(db) && members_in(db, file).any(is_served)
}

#[salsa::tracked(returns(copy))]
pub(crate) fn has_locks(db: &dyn Db) -> bool {
    jvouch_semantics::source_files(db).iter().any(|it| locks_itself(db, *it))
}

#[salsa::tracked(returns(copy))]
pub(crate) fn locks_itself(db: &dyn Db, file: File) -> bool {
    // A Unicode escape may hide a letter of either word.
    ["synchronized", "GuardedBy", "u004", "u005", "u006", "u007"].iter().any(|it| file.text(db).contains(it))
        || !operating_members(db, file).is_empty()
}

pub(crate) fn is_trusted(db: &dyn Db, owner: Owner) -> bool {
    let member = if let Owner::Method(id) = owner { Some(id) } else { None };
    jvouch_contracts::trust(db, owner.class(), member).is_some()
}

pub(crate) fn is_volatile(db: &dyn Db, id: FieldId) -> bool {
    field(db, id).flags.contains(Flags::VOLATILE)
}
