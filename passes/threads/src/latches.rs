//! Latches that open only when certain tasks have ended.

use jvouch_contracts::{Operation, contract, operation};
use jvouch_core::{Body, Call, Lambda, Operands, Stmt, StmtKind, Value, walk, walk_deep};
use jvouch_semantics::model::Constant;
use jvouch_semantics::tree::{Expr, ExprKind, LocalId, Owner, Part};
use jvouch_semantics::{Db, method};

use crate::paths::{Locals, uncast};

/// The call by which the task counts a latch down, if that is the last thing that it does.
pub fn last_signal<'db>(db: &dyn Db, task: &'db Lambda) -> Option<&'db Call> {
    let last = task.body.block.iter().rfind(|it| !matches!(it.kind, StmtKind::Return(None)))?;
    let last = if let StmtKind::Finally(it) = &last.kind { it.cleanup.last()? } else { last };
    last.call().filter(|it| operation(db, it.method) == Some(Operation::Signal))
}

pub fn opens_latch(db: &dyn Db, owner: Owner, locals: &Locals<'_>, task: &Lambda) -> bool {
    jvouch_core::body(db, owner).is_some_and(|it| latch_of(db, it, locals, task).is_some())
}

/// Finds the variable that holds a new latch which cannot open before this task has ended.
///
/// The latch's count must equal the number of tasks that end by counting it down. Each of them must run once, and all
/// other code may only wait on the latch.
pub(crate) fn latch_of(db: &dyn Db, body: &Body, locals: &Locals<'_>, task: &Lambda) -> Option<LocalId> {
    let (latch, Value::New(new)) = locals.value(last_signal(db, task)?.receiver.as_ref()?)? else { return None };
    let [Expr { kind: ExprKind::Constant(Constant::Integer(count)), .. }] = new.constructor.arguments[..] else {
        return None;
    };
    let is_it = |it: &Expr| locals.value(it).is_some_and(|it| it.0 == latch);
    let (mut signals, mut is_safe) = (Vec::new(), true);
    walk(&body.block, &mut |stmt| {
        let StmtKind::Let(made, Value::Lambda(lambda)) = &stmt.kind else { return };
        let signal = last_signal(db, lambda).filter(|it| it.receiver.as_ref().is_some_and(is_it));
        is_safe &= signal.is_none()
            || made.id.0 >= jvouch_core::FIRST_TEMPORARY && !is_in_loop(body, stmt) && is_run_once(db, body, made.id);
        signals.extend(signal.map(|it| it.span));
    });
    walk_deep(&body.block, &mut |stmt| {
        let is_known = match (&stmt.kind, stmt.call()) {
            (StmtKind::Check(_), _) => true,
            (StmtKind::Let(_, Value::Operand(copied)), _) => is_it(copied),
            (_, Some(call)) => operation(db, call.method) == Some(Operation::Join) || signals.contains(&call.span),
            _ => false,
        };
        is_safe &= is_known || !stmt.operands().into_iter().any(|it| Part::Expr(it).has_expr(&mut |it| is_it(it)));
    });
    (is_safe && signals.len() as i64 == count).then_some(latch)
}

/// Whether the function in the variable goes to a call that runs it at most once.
fn is_run_once(db: &dyn Db, body: &Body, function: LocalId) -> bool {
    let runs_once = |call: &Call| match operation(db, call.method) {
        Some(Operation::Prepare) => method(db, call.method).is_constructor() && contract(db, call.method).built_in,
        done => done == Some(Operation::Fork),
    };
    let takes = |call: &Call| call.arguments.iter().any(|it| uncast(it).kind == ExprKind::Local(function));
    body.has(|it| it.call().is_some_and(|it| takes(it) && runs_once(it)))
}

fn is_in_loop(body: &Body, stmt: &Stmt) -> bool {
    body.has(|around| {
        let mut is_inside = false;
        if let StmtKind::Loop(it) = &around.kind {
            walk(&it.body, &mut |it| is_inside |= std::ptr::eq(it, stmt));
        }
        is_inside
    })
}
