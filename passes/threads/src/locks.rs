//! Names for locks, from the operands that take them.

use jvouch_contracts::{OBJECT, Operation, operation};
use jvouch_core::{Call, Value, walk};
use jvouch_semantics::Db;
use jvouch_semantics::model::FieldId;
use jvouch_semantics::tree::{Expr, ExprKind};

use crate::index::{is_constructing, users};
use crate::paths::{Locals, Path, Root, is_stable, uncast, written_into};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LockKind {
    /// The monitor that `synchronized` takes. If the object is also a `Lock`, that is a separate lock.
    Monitor,
    Exclusive,
    /// The read half of a read-write lock.
    Shared,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lock {
    pub path: Path,
    pub kind: LockKind,
}

impl Lock {
    /// A lock with no known path, which therefore guards nothing.
    pub(crate) fn nameless(kind: LockKind) -> Lock {
        Lock { path: Path::at(Root::Holder), kind }
    }
}

/// The lock that the call operates on, for a method of a lock, a condition or a monitor.
pub fn lock_of_call(db: &dyn Db, locals: &Locals<'_>, call: &Call) -> Option<Lock> {
    let receiver = call.receiver.as_ref()?;
    let parameters = call.arguments.iter().zip(&jvouch_semantics::method(db, call.method).parameters);
    let argument = parameters
        .into_iter()
        .find(|it| it.1.ty.is_class(jvouch_semantics::model::ClassId::named(OBJECT)))
        .map(|it| it.0);
    match argument.or((call.method.class.0 == OBJECT).then_some(receiver)) {
        Some(monitor) => Some(Lock { path: locals.path(db, monitor)?, kind: LockKind::Monitor }),
        None => lock_in(db, locals, receiver, true),
    }
}

/// A condition, a read lock and a write lock are named by the lock that they belong to.
pub(crate) fn lock_in(db: &dyn Db, locals: &Locals<'_>, operand: &Expr, follows_fields: bool) -> Option<Lock> {
    if let Some((_, Value::Call(call))) = locals.value(operand)
        && let Some(part @ (Operation::Part | Operation::ReadPart)) = operation(db, call.method)
    {
        let whole = lock_in(db, locals, call.receiver.as_ref()?, follows_fields)?;
        return Some(if part == Operation::ReadPart { Lock { kind: LockKind::Shared, ..whole } } else { whole });
    }
    let path = locals.path(db, operand)?;
    Some(if follows_fields { whole_of(db, path) } else { Lock { path, kind: LockKind::Exclusive } })
}

/// Like `lock_in`, for a path. Its last field may hold a condition or a half of the lock in another field.
pub(crate) fn whole_of(db: &dyn Db, mut lock: Path) -> Lock {
    let mut kind = LockKind::Exclusive;
    // Two steps may be needed: from a condition to the write lock in another field, and from there to the read-write
    // lock.
    for _ in 0..2 {
        let Some(whole) = lock.fields.last().and_then(|it| lock_given_to(db, *it)) else { break };
        lock.fields.pop();
        lock = if matches!(whole.path.root, Root::This(_)) { lock.then(&whole.path.fields) } else { whole.path };
        kind = if whole.kind == LockKind::Shared { whole.kind } else { kind };
    }
    let is_shared = lock.fields.last().is_some_and(|it| crate::exclusion::may_be_shared(db, *it));
    Lock { path: lock, kind: if is_shared { LockKind::Shared } else { kind } }
}

fn lock_given_to(db: &dyn Db, id: FieldId) -> Option<Lock> {
    let mut given = Vec::new();
    let builders = users(db, id).iter().filter(|it| is_stable(db, id) && is_constructing(db, **it, id));
    for body in builders.filter_map(|it| jvouch_core::body(db, *it)) {
        let locals = Locals::of(body);
        walk(&body.block, &mut |stmt| {
            given.extend(written_into(stmt, id).map(|it| lock_in(db, &locals, checked(db, &locals, it), false)))
        });
    }
    // If the read-write lock is only in a local variable, its read half is named by the field that stores it.
    if given.iter().flatten().any(|it| it.kind == LockKind::Shared && matches!(it.path.root, Root::Local(_))) {
        return Some(Lock { path: Path { root: Root::This(id.class), fields: vec![id] }, kind: LockKind::Shared });
    }
    let first = given.first()?.clone().filter(|it| !matches!(it.path.root, Root::Local(_)))?;
    given.iter().all(|it| it.as_ref() == Some(&first)).then_some(first)
}

/// Looks through a call such as `requireNonNull(operand)`, whose spec says that it returns its argument.
fn checked<'a>(db: &dyn Db, locals: &Locals<'a>, operand: &'a Expr) -> &'a Expr {
    let Some((_, Value::Call(call))) = locals.value(operand) else { return operand };
    let given_back = jvouch_contracts::contract(db, call.method).ensures().find_map(jvouch_contracts::defining_value);
    match given_back.map(|it| &uncast(it).kind) {
        Some(ExprKind::Local(index)) => call.arguments.get(index.0 as usize).unwrap_or(operand),
        _ => operand,
    }
}
