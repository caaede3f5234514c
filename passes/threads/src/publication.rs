//! When another thread may first reach a new object.

use jvouch_contracts::{contract, is_immutable, is_seen, operation, shared_by_result};
use jvouch_core::{Operands, Stmt, StmtKind, Value, walk_deep};
use jvouch_effects::{CallSite, Traits, summary};
use jvouch_semantics::model::ClassId;
use jvouch_semantics::tree::{Expr, ExprKind, LocalId, Part};
use jvouch_semantics::{Db, method};

use crate::paths::{Locals, Path, Root};

/// Whether the statement itself may let other code reach the object that the variables in `names` refer to. A copy into
/// a new variable does not count, because the caller adds that variable to `names`.
pub fn publishes(db: &dyn Db, class: ClassId, stmt: &Stmt, names: &[LocalId]) -> bool {
    let is_it = |it: &Expr| matches!(it.kind, ExprKind::Local(id) if names.contains(&id));
    let mentions = |it: &Expr| Part::Expr(it).has_expr(&mut |it| is_it(it));
    match &stmt.kind {
        StmtKind::Check(_) | StmtKind::Monitor { .. } | StmtKind::Unchecked(_) => false,
        StmtKind::Unsupported(_) => true,
        StmtKind::Let(_, Value::Operand(value)) if is_it(value) => false,
        StmtKind::Let(_, Value::Lambda(lambda)) => {
            let mut captures = false;
            walk_deep(&lambda.body.block, &mut |it| {
                captures |= it.operands().into_iter().any(mentions) || is_captured(db, it, names)
            });
            captures
        }
        _ if is_captured(db, stmt, names) => true,
        _ => match stmt.call().filter(|it| it.receiver.as_ref().is_some_and(is_it)) {
            Some(call) => call.arguments.iter().any(|it| may_give(it, &is_it)) || keeps_receiver(db, class, call),
            None => stmt.operands().into_iter().any(|it| may_give(it, &is_it)),
        },
    }
}

pub(crate) fn is_captured(db: &dyn Db, stmt: &Stmt, names: &[LocalId]) -> bool {
    let StmtKind::Let(_, Value::New(new)) = &stmt.kind else { return false };
    jvouch_core::captured_locals(db, new.class).iter().any(|it| names.contains(it))
}

/// Whether the operand's value may be the object itself.
fn may_give(operand: &Expr, is_it: &dyn Fn(&Expr) -> bool) -> bool {
    match &operand.kind {
        ExprKind::Convert { operand, .. } => may_give(operand, is_it),
        ExprKind::Conditional { then, otherwise, .. } => may_give(then, is_it) || may_give(otherwise, is_it),
        _ => is_it(operand),
    }
}

/// Whether the method or constructor may create an alias of its receiver.
pub fn keeps_receiver(db: &dyn Db, class: ClassId, call: &jvouch_core::Call) -> bool {
    let declared = method(db, call.method);
    if is_seen(db, call.method.class) {
        return CallSite::of(call)
            .steps(db, class)
            .iter()
            .any(|it| summary(db, it.node).traits.contains(Traits::LEAKS_THIS));
    }
    let gives_access = !declared.is_constructor() && !is_immutable(&declared.result) && !declared.result.is_variable();
    !contract(db, call.method).built_in
        || operation(db, call.method).is_some()
        || gives_access
        || !declared.is_constructor() && !shared_by_result(db, call.method).is_empty()
}

/// The statements that publish the new object at `root`. They include its `new` if the constructor leaks `this`.
pub(crate) fn publications<'db>(
    db: &dyn Db,
    class: ClassId,
    body: &'db jvouch_core::Body,
    locals: &Locals<'_>,
    root: Root,
) -> Vec<&'db Stmt> {
    let (Root::Local(made), mut found) = (root, Vec::new()) else { return Vec::new() };
    let mut names = vec![made];
    walk_deep(&body.block, &mut |stmt| match &stmt.kind {
        StmtKind::Let(variable, Value::Operand(value)) if locals.path(db, value) == Some(Path::at(root)) => {
            names.push(variable.id)
        }
        StmtKind::Let(variable, Value::New(new)) if variable.id == made => {
            found.extend(keeps_receiver(db, class, &new.constructor).then_some(stmt))
        }
        _ => found.extend(publishes(db, class, stmt, &names).then_some(stmt)),
    });
    found
}
