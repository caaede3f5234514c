//! The objects that a call cannot reach, or that nothing changes.

use jvouch_contracts::*;
use jvouch_semantics::model::{FieldId, Flags};
use jvouch_semantics::tree::{LocalId, Owner};
use jvouch_semantics::{Db, FieldKey, OwnerKey, erasure, field};

use crate::graph::{Node, Slot, graph};
use crate::kinds::is_mutable;
use crate::regions::{Regions, Root};
use crate::search::{Goal, Write, search};

/// The variables and temporaries of the member and its lambdas that hold non-escaping objects. A call can write such an
/// object only if it is passed the object, or if its frame names a view of it.
pub fn confined_locals(db: &dyn Db, owner: Owner) -> &[LocalId] {
    #[salsa::tracked(returns(deref))]
    fn confined_locals_query(db: &dyn Db, key: OwnerKey) -> Vec<LocalId> {
        let owner = key.id(db);
        graph(db, owner).locals.iter().filter(|it| is_confined_local(db, owner, it.1)).map(|it| it.0).collect()
    }
    confined_locals_query(db, owner.key(db))
}

fn is_confined_local(db: &dyn Db, owner: Owner, node: Node) -> bool {
    let graph = graph(db, owner);
    let ty = &graph.nodes[node].ty;
    if !is_mutable(db, ty) || class_of(db, ty).is_some_and(|it| is_source(db, it)) {
        return false;
    }
    let found = search(db, &Regions::single(Root::Anywhere, erasure(db, ty)), Goal::Local(owner, node));
    // A lambda may write a captured object during a call that is not passed that object.
    let home = graph.repeats.iter().filter(|it| it.kind != crate::graph::RepeatKind::Loop);
    let foreign: Vec<_> = home.filter(|it| graph.nodes[node].born < it.range.start).collect();
    let is_in_sight = |write: &Write| {
        let is_seen = |(position, is_direct)| {
            (is_direct || !write.is_through_view) && !foreign.iter().any(|it| it.range.contains(&position))
        };
        write.leak.is_none() && write.first_step.is_some_and(is_seen)
    };
    !found.escapes && found.writes.iter().all(is_in_sight)
}

fn state_of(db: &dyn Db, id: FieldId) -> Regions {
    Regions::single(Root::Slot(Slot::Field(id)), erasure(db, &field(db, id).ty))
}

/// Whether this field of one object is the only reference to its object, and no writable view of it escapes. Copies and
/// unmodifiable views may escape.
pub fn is_confined(db: &dyn Db, id: FieldId) -> bool {
    confinement(db, id.key(db)) != Confinement::None
}

/// Like [`is_confined`], but the field need not be private.
pub fn is_kept_in(db: &dyn Db, id: FieldId) -> bool {
    #[salsa::tracked(returns(copy))]
    fn is_kept_in_query(db: &dyn Db, key: FieldKey) -> bool {
        let found = search(db, &state_of(db, key.id(db)), Goal::Confined);
        !found.escapes && found.writes.iter().all(|it| it.leak.is_none())
    }
    is_source(db, id.class) && is_mutable(db, &field(db, id).ty) && is_kept_in_query(db, id.key(db))
}

/// Whether [`is_kept_in`] holds, and not even an unmodifiable view of the object is made.
pub fn is_sole_reference(db: &dyn Db, id: FieldId) -> bool {
    is_kept_in(db, id) && !search(db, &state_of(db, id), Goal::Confined).is_wrapped
}

/// Whether the field is confined, and not even an unmodifiable view of its object escapes.
pub fn is_unshared(db: &dyn Db, id: FieldId) -> bool {
    confinement(db, id.key(db)) == Confinement::Whole
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Confinement {
    None,
    OfWrites,
    Whole,
}

#[salsa::tracked(returns(copy))]
fn confinement(db: &dyn Db, key: FieldKey) -> Confinement {
    let (id, declared) = (key.id(db), field(db, key.id(db)));
    if !is_source(db, id.class) || !declared.flags.contains(Flags::PRIVATE) || !is_mutable(db, &declared.ty) {
        return Confinement::None;
    }
    match search(db, &state_of(db, id), Goal::Confined) {
        found if found.escapes || found.writes.iter().any(|it| it.leak.is_some()) => Confinement::None,
        found if found.is_wrapped => Confinement::OfWrites,
        _ => Confinement::Whole,
    }
}

/// Whether no code of the build changes the array or library object in a static final field after the field's own initializer.
pub fn is_never_written(db: &dyn Db, id: FieldId) -> bool {
    #[salsa::tracked(returns(copy))]
    fn is_never_written_query(db: &dyn Db, key: FieldKey) -> bool {
        let id = key.id(db);
        is_source(db, id.class)
            && field(db, id).flags.contains(Flags::STATIC | Flags::FINAL)
            && search(db, &state_of(db, id), Goal::Constant).writes.iter().all(|it| it.leak.is_none())
    }
    is_never_written_query(db, id.key(db))
}
