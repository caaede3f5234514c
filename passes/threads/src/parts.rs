//! Decides whether an object is the sole owner of its parts, such as a list's nodes, so that its lock can guard them.

use jvouch_contracts::*;
use jvouch_core::{Operands, StmtKind, walk_deep};
use jvouch_effects::{Node, Object, summary};
use jvouch_semantics::model::{ClassId, FieldId, Flags, MethodId, Type};
use jvouch_semantics::tree::{Expr, ExprKind, Owner, Part};
use jvouch_semantics::{ClassKey, Db, body_owner, class, field, method, uses};

use crate::index::{fields_of, file_of, members_in};
use crate::inside::Tracer;
use crate::paths::{Locals, Root};

/// Whether a value of the type may be a part, or hold some.
fn mentions(db: &dyn Db, ty: &Type, part: ClassId) -> bool {
    ty.any(&mut |it| {
        it.class_id().is_some_and(|it| is_seen(db, it) && (extends(db, part, it) || extends(db, it, part)))
    })
}

fn members_beside(db: &dyn Db, owner: ClassId) -> impl Iterator<Item = Owner> {
    file_of(db, owner).into_iter().flat_map(|it| members_in(db, it))
}

/// Whether the owner's class creates its own instances of `part`, and receives none from outside.
pub(crate) fn makes_its_own(db: &dyn Db, owner: ClassId, part: ClassId) -> bool {
    let makes = |it: &MethodId| method(db, *it).is_constructor() && extends(db, it.class, part);
    members_beside(db, owner).any(|it| uses(db, body_owner(db, it)).calls.iter().any(makes))
        && takes_none(db, owner.key(db), part.key(db))
}

/// Whether no part comes from a caller, or moves between two owners.
#[salsa::tracked(returns(copy))]
fn takes_none(db: &dyn Db, owner: ClassKey, part: ClassKey) -> bool {
    let (owner, part) = (owner.id(db), part.id(db));
    let Some(declared) = class(db, owner) else { return false };
    let open = declared.methods.iter().filter(|it| !it.flags.contains(Flags::PRIVATE));
    let mut holding = fields_of(db, owner).filter(|it| mentions(db, &field(db, *it).ty, part));
    !open.flat_map(|it| &it.parameters).any(|it| mentions(db, &it.ty, part))
        && !holding.any(|id| crate::index::users(db, id).iter().any(|it| moves_part(db, *it, id, part)))
}

/// Whether the member puts a part into the field of another owner, or keeps or passes on one that it finds there.
fn moves_part(db: &dyn Db, member: Owner, id: FieldId, part: ClassId) -> bool {
    let Some(body) = jvouch_core::body(db, member) else { return false };
    let (locals, mut moves) = (Locals::of(body), false);
    let holders = |operand: &Expr| {
        let found = Tracer { db, id, locals: &locals, seen: Vec::new() }.inside(operand);
        found.into_iter().map(|it| it.holder).collect::<Vec<_>>()
    };
    let is_of_other = |operand: &Expr| {
        let is_own = |it: crate::Path| it.fields.is_empty() && matches!(it.root, Root::This(_) | Root::Statics);
        holders(operand).into_iter().any(|it| !it.is_some_and(is_own))
    };
    let is_part = |it: &Expr| mentions(db, &it.ty, part);
    // A newly created part has no previous owner.
    let is_new = |it: &Expr| locals.value(it).is_some_and(|it| locals.is_new(Root::Local(it.0)));
    walk_deep(&body.block, &mut |stmt| {
        moves |= match (&stmt.kind, stmt.call()) {
            (StmtKind::Write { place, value }, _) => {
                is_part(value) && !is_new(value) && (is_of_other(value) || is_of_other(place))
            }
            (_, Some(call)) => {
                call.arguments.iter().any(|it| is_part(it) && !is_new(it))
                    && call.operands().into_iter().any(is_of_other)
                    && !summary(db, Node::Method(call.method)).stored.is_empty()
                    || call.arguments.iter().any(|it| is_part(it) && is_of_other(it))
                        && !is_source(db, call.method.class)
            }
            _ => false,
        };
    });
    moves
}

/// Whether no instance of the part passes between the owner and other code, in either direction.
#[salsa::tracked(returns(copy))]
pub(crate) fn keeps_to_itself(db: &dyn Db, owner: ClassKey, part: ClassKey) -> bool {
    let takes_none = takes_none(db, owner, part);
    let (owner, part) = (owner.id(db), part.id(db));
    let Some(declared) = class(db, owner).filter(|_| takes_none) else { return false };
    let is_inside = |it: ClassId| outermost(db, it) == outermost(db, owner) || extends(db, part, it);
    let exchanges = |id: &MethodId| {
        let (called, effects) = (method(db, *id), || summary(db, Node::Method(*id)));
        is_seen(db, id.class)
            && !is_inside(id.class)
            && (mentions(db, &called.result, part) && effects().returns.iter().any(|it| *it != Object::Fresh)
                || called.parameters.iter().any(|it| mentions(db, &it.ty, part)) && !effects().stored.is_empty())
    };
    let gives = |it: &jvouch_semantics::model::Method| {
        let may_be_part = it.result.any(&mut |it| it.class_id().is_some_and(|it| extends(db, part, it)));
        !it.flags.contains(Flags::PRIVATE) && !it.is_constructor() && (may_be_part || mentions(db, &it.result, part))
    };
    let mut holding = fields_of(db, owner).filter(|it| mentions(db, &field(db, *it).ty, part));
    let mut own = members_beside(db, owner).filter(|it| outermost(db, it.class()) == outermost(db, owner));
    !declared.methods.iter().any(gives)
        && !holding.any(|id| crate::index::users(db, id).iter().any(|it| !is_inside(it.class()) && names(db, *it, id)))
        && !own.any(|it| uses(db, body_owner(db, it)).calls.iter().any(exchanges))
}

fn names(db: &dyn Db, member: Owner, id: FieldId) -> bool {
    fields_in(db, member).contains(&id)
}

/// The fields that the member's code reads or writes.
pub(crate) fn fields_in(db: &dyn Db, member: Owner) -> Vec<FieldId> {
    let mut found = Vec::new();
    let Some(body) = jvouch_core::body(db, member) else { return found };
    walk_deep(&body.block, &mut |stmt| {
        for operand in stmt.operands() {
            Part::Expr(operand).walk(&mut |part| {
                if let Part::Expr(Expr { kind: ExprKind::Field { field, .. }, .. }) = part {
                    found.push(*field);
                }
                true
            });
        }
    });
    found
}
