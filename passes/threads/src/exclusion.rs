//! Finds the locks that several threads may hold at once, such as a read lock kept under the type `Lock`.

use jvouch_contracts::*;
use jvouch_core::{Stmt, StmtKind, Value};
use jvouch_semantics::model::{ClassId, FieldId, MethodId};
use jvouch_semantics::{Db, body_owner, class, field, method, uses};

use crate::aliases::{Aliases, Name};
use crate::index::all_members;

const LOCK: &str = "java/util/concurrent/locks/Lock";

fn is_lock(db: &dyn Db, id: ClassId) -> bool {
    extends(db, id, ClassId::named(LOCK))
}

/// Whether the class overrides a JDK method that acquires a lock or returns a part of one, such as its write lock.
fn replaces_locking(db: &dyn Db, id: ClassId) -> bool {
    let methods = supertypes(db, id).iter().filter(|it| is_in_jdk(db, **it)).filter_map(|it| class(db, *it));
    let is_replaced = |it: MethodId| {
        matches!(operation(db, it), Some(Operation::Acquire | Operation::Part))
            && jvouch_semantics::implementation(db, id, it).is_some_and(|it| !is_in_jdk(db, it.class))
    };
    !is_in_jdk(db, id) && methods.flat_map(|it| &it.methods).any(|it| is_replaced(it.id))
}

/// Whether the method may return a lock that is not exclusive: a read lock, or a library's lock of an unstated kind.
fn gives_shared_lock(db: &dyn Db, id: MethodId) -> bool {
    let declared = method(db, id);
    if declared.is_constructor() {
        return is_lock(db, id.class) && replaces_locking(db, id.class);
    }
    let is_vague = |it: ClassId| is_lock(db, it) && class(db, it).is_some_and(|it| it.is_interface());
    match operation(db, id) {
        Some(done) => done == Operation::ReadPart,
        None => !is_source(db, id.class) && declared.result.class_id().is_some_and(is_vague),
    }
}

/// The alias groups of locks. A group is marked if it may contain a lock that is not exclusive.
#[salsa::tracked]
pub(crate) fn shared_locks(db: &dyn Db) -> Aliases {
    let is_called =
        all_members(db).any(|it| uses(db, body_owner(db, it)).calls.iter().any(|it| gives_shared_lock(db, *it)));
    if !is_called && descendants(db, ClassId::named(LOCK)).is_empty() {
        return Aliases::default();
    }
    let makes_one = |stmt: &Stmt| match &stmt.kind {
        StmtKind::Let(_, Value::New(new)) => is_lock(db, new.class) && replaces_locking(db, new.class),
        StmtKind::Let(_, Value::Call(call)) => gives_shared_lock(db, call.method),
        _ => false,
    };
    Aliases::of_class(db, ClassId::named(LOCK), &makes_one)
}

/// Whether two threads may hold the field's lock at once. For a read-write lock, this asks about its write lock.
pub(crate) fn may_be_shared(db: &dyn Db, id: FieldId) -> bool {
    let Some(known) = class_of(db, &field(db, id).ty) else { return false };
    if !is_lock(db, known) {
        return own_subtypes(db, known).any(|it| replaces_locking(db, it));
    }
    shared_locks(db).marked_group(&[Name::Field(id)]).is_some()
}
