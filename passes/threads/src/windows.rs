//! Finds the code that may run concurrently with a task, between its fork and its join.

use jvouch_contracts::*;
use jvouch_core::{Body, Call, Check, Operands, Stmt, StmtKind, Value, walk, walk_deep};
use jvouch_effects::{CallSite, Traits, summary};
use jvouch_semantics::Db;
use jvouch_semantics::tree::{Expr, ExprKind, LocalId, Owner, Part};

use crate::forks::{Fork, Task, forks_in};
use crate::paths::Locals;

/// What the forking thread may do while a task runs.
pub(crate) struct Window<'db> {
    pub statements: Vec<&'db Stmt>,
    pub join: Option<&'db Call>,
    /// Whether a jump or an exception may end the method before the task has ended.
    pub may_leave: bool,
    /// The loops that may fork the task again before it has ended, from the inside out.
    pub repeated_by: Vec<&'db Stmt>,
}

/// Whether the call forks one task, which the same code then waits for.
pub fn is_joined_once(db: &dyn Db, owner: Owner, call: &Call) -> bool {
    jvouch_core::body(db, owner).is_some_and(|body| {
        let is_it = |it: &&Fork| it.stmt.call().is_some_and(|it| std::ptr::eq(it, call));
        forks_in(db, owner, body)
            .iter()
            .find(is_it)
            .map(|it| window(db, owner, body, it))
            .is_some_and(|it| it.join.is_some() && it.repeated_by.is_empty())
    })
}

pub(crate) fn window<'db>(db: &'db dyn Db, owner: Owner, body: &'db Body, fork: &Fork<'db>) -> Window<'db> {
    let mut window = Window { statements: Vec::new(), join: None, may_leave: false, repeated_by: Vec::new() };
    if fork.is_parallel {
        return window;
    }
    let (locals, way) = (Locals::of(body), way_to(&body.block, fork.stmt).unwrap_or_default());
    let handle = fork.handle.filter(|it| is_only_joined(db, body, &locals, *it));
    let latch = match fork.tasks[..] {
        [Task::Lambda(task)] => crate::latches::latch_of(db, body, &locals, task),
        _ => None,
    };
    let is_join = |call: &Call| {
        let receiver = call.receiver.as_ref().and_then(|it| locals.value(it)).map(|it| it.0);
        operation(db, call.method) == Some(Operation::Join) && receiver.is_some() && [handle, latch].contains(&receiver)
    };
    let pool = own_pool(db, &locals, fork);
    for (depth, &(block, index)) in way.iter().enumerate().rev() {
        // Every way out of the block waits for all the tasks of the pool.
        if let Some(close) =
            pool.filter(|_| window.join.is_none()).and_then(|it| closing(db, &locals, &block[index], it))
        {
            return Window { join: Some(close), ..window };
        }
        // A handler or a `finally` around the fork may run before the join does.
        let others = block[index]
            .blocks()
            .into_iter()
            .filter(|it| way.get(depth + 1).is_some_and(|inner| !std::ptr::eq(&it[..], inner.0)));
        others.for_each(|it| walk(it, &mut |it| window.statements.push(it)));
        if window.join.is_some() {
            if matches!(&block[index].kind, StmtKind::Catch { handlers, .. } if !handlers.iter().all(|it| leaves(&it.body)))
            {
                window.join = None;
            } else {
                continue;
            }
        }
        if let StmtKind::Loop(it) = &block[index].kind {
            window.repeated_by.push(&block[index]);
            walk(&it.body, &mut |it| window.statements.push(it));
        }
        let joins = |call: &Call| window.repeated_by.is_empty() && is_join(call);
        let mut found = Vec::new();
        window.join = scan(&block[index + 1..], &joins, &mut found);
        window.statements.extend(found);
    }
    let jumps = |it: &&Stmt| {
        matches!(it.kind, StmtKind::Return(_) | StmtKind::Throw(_)) || it.call().is_some_and(|it| !it.throws.is_empty())
    };
    let is_proved = matches!(owner, Owner::Method(id) if is_specified(db, id));
    // A join rethrows the exception of its task.
    let has_failing_task = || {
        let mut found = false;
        walk_deep(&body.block, &mut |stmt| {
            let inner = stmt.lambda().into_iter();
            inner.for_each(|it| walk(&it.body.block, &mut |it| found |= may_fail(db, owner, &locals, it, false)));
        });
        found
    };
    let leaves = |it: &&Stmt| {
        jumps(it)
            || may_fail(db, owner, &locals, it, is_proved)
            || it.call().is_some_and(|it| operation(db, it.method) == Some(Operation::Join)) && has_failing_task()
    };
    let mut exposed = window.statements.iter().copied().take_while(|it| final_join(it, &is_join).is_none());
    window.may_leave = window.join.is_some_and(|it| !it.throws.is_empty() || exposed.any(|it| leaves(&it)));
    window
}

fn leaves(handler: &[Stmt]) -> bool {
    handler.last().is_some_and(|it| matches!(it.kind, StmtKind::Return(_) | StmtKind::Throw(_)))
}

/// Adds the statements to `into`, up to the first join that every execution reaches, and returns that join.
fn scan<'db>(block: &'db [Stmt], is_join: &dyn Fn(&Call) -> bool, into: &mut Vec<&'db Stmt>) -> Option<&'db Call> {
    let mut may_skip = false;
    for stmt in block {
        let inner = match &stmt.kind {
            StmtKind::Finally(it) => Some(&it.body),
            StmtKind::Catch { body, handlers } if handlers.iter().all(|it| leaves(&it.body)) => Some(body),
            StmtKind::Monitor { body, .. } => Some(body),
            _ => None,
        };
        if let Some(join) = stmt.call().filter(|it| !may_skip && is_join(it)) {
            return Some(join);
        }
        into.push(stmt);
        if let Some((join, guarded)) = final_join(stmt, is_join).filter(|_| !may_skip).zip(inner) {
            walk(guarded, &mut |it| into.push(it));
            return Some(join);
        }
        let others = stmt.blocks().into_iter().filter(|it| inner.is_none_or(|inner| !std::ptr::eq(*it, inner)));
        others.for_each(|it| walk(it, &mut |it| into.push(it)));
        if let Some(join) = inner.and_then(|it| scan(it, &|it| !may_skip && is_join(it), into)) {
            return Some(join);
        }
        may_skip |= jumps_out(stmt);
    }
    None
}

/// Whether a `break` or `continue` in the statement leaves it.
fn jumps_out(stmt: &Stmt) -> bool {
    let (mut labels, mut jumps) = (Vec::new(), false);
    walk(std::slice::from_ref(stmt), &mut |it| match &it.kind {
        StmtKind::Block(label, _) => labels.push(*label),
        StmtKind::Exit(label) => jumps |= !labels.contains(label),
        StmtKind::Switch { arms, .. } => jumps |= arms.iter().any(|it| !labels.contains(&it.1)),
        _ => {}
    });
    jumps
}

/// The blocks that enclose the statement, each with the index of the statement that leads to it. The list starts at the
/// body of the innermost lambda.
fn way_to<'db>(block: &'db [Stmt], target: &Stmt) -> Option<Vec<(&'db [Stmt], usize)>> {
    block.iter().enumerate().find_map(|(index, stmt)| {
        if let Some(way) = stmt.lambda().and_then(|it| way_to(&it.body.block, target)) {
            return Some(way);
        }
        let inner = if std::ptr::eq(stmt, target) {
            Some(Vec::new())
        } else {
            stmt.blocks().into_iter().find_map(|it| way_to(it, target))
        }?;
        let is_in_lambda =
            inner.first().is_some_and(|it| !stmt.blocks().iter().any(|own| std::ptr::eq(&own[..], it.0)));
        Some(if is_in_lambda { inner } else { [vec![(block, index)], inner].concat() })
    })
}

/// Whether nothing but the task can complete the handle: code only starts it, waits for it, or asks about it.
fn is_only_joined(db: &dyn Db, body: &Body, locals: &Locals<'_>, handle: LocalId) -> bool {
    let is_it = |it: &Expr| locals.value(it).is_some_and(|it| it.0 == handle);
    let mut is_safe = true;
    walk_deep(&body.block, &mut |stmt| {
        let operands = match (&stmt.kind, stmt.call()) {
            (StmtKind::Check(_), _) => Vec::new(),
            (StmtKind::Let(_, Value::Operand(copied)), _) if is_it(copied) => Vec::new(),
            (_, Some(call)) if contract(db, call.method).built_in && contract(db, call.method).has_frame() => {
                call.arguments.iter().collect()
            }
            _ => stmt.operands(),
        };
        is_safe &= !operands.into_iter().any(|it| Part::Expr(it).has_expr(&mut |it| is_it(it)));
    });
    is_safe
}

/// Whether the statement is in a lambda that captures the variable.
pub(crate) fn captures(body: &Body, stmt: &Stmt, id: LocalId) -> bool {
    let mut is_own = false;
    walk(block_around(body, stmt), &mut |it| {
        is_own |= matches!(&it.kind, StmtKind::Let(variable, _) if variable.id == id)
    });
    !is_own
}

/// The body of the innermost lambda around the statement, or else the member's.
pub(crate) fn block_around<'db>(body: &'db Body, stmt: &Stmt) -> &'db [Stmt] {
    way_to(&body.block, stmt).and_then(|it| it.first().map(|it| it.0)).unwrap_or_default()
}

/// The variable that holds the task's executor, if that is a new JDK executor which this body created.
fn own_pool(db: &dyn Db, locals: &Locals<'_>, fork: &Fork<'_>) -> Option<LocalId> {
    let call = fork.stmt.call().filter(|it| operation(db, it.method) == Some(Operation::Fork))?;
    let (pool, Value::Call(made)) = locals.value(call.receiver.as_ref()?)? else { return None };
    let wraps =
        made.operands().into_iter().any(|it| class_of(db, &it.ty).is_some_and(|it| extends(db, it, call.method.class)));
    let is_new = is_in_jdk(db, made.method.class) && contract(db, made.method).ensures().any(promises_fresh_result);
    (is_new && !wraps && !call.arguments.is_empty()).then_some(pool)
}

/// The call that closes the pool, if the statement is a `try` that has it as its resource.
fn closing<'db>(db: &dyn Db, locals: &Locals<'_>, stmt: &'db Stmt, pool: LocalId) -> Option<&'db Call> {
    let StmtKind::Finally(it) = &stmt.kind else { return None };
    let closes = |call: &&Call| {
        operation(db, call.method) == Some(Operation::Join)
            && call.receiver.as_ref().and_then(|it| locals.value(it)).is_some_and(|it| it.0 == pool)
    };
    let mut found = None;
    walk(&it.cleanup, &mut |it| found = found.or(it.call().filter(closes)));
    found.filter(|_| it.on_throw.is_some())
}

/// The join that a `finally` block starts with.
fn final_join<'db>(stmt: &'db Stmt, is_join: &dyn Fn(&Call) -> bool) -> Option<&'db Call> {
    let StmtKind::Finally(it) = &stmt.kind else { return None };
    let first = it.cleanup.iter().find(|it| !matches!(it.kind, StmtKind::Check(_)));
    first.filter(|_| it.on_throw.is_none())?.call().filter(|it| is_join(it))
}

/// Whether the statement may throw an undeclared exception. If `is_proved`, its run-time checks are known to pass.
fn may_fail(db: &dyn Db, owner: Owner, locals: &Locals<'_>, stmt: &Stmt, is_proved: bool) -> bool {
    let is_object = |it: &Expr| match locals.value(it) {
        Some((_, Value::Call(call))) => operation(db, call.method).is_some(),
        Some((id, value)) => matches!(value, Value::Lambda(_)) || locals.is_new(crate::Root::Local(id)),
        None => matches!(it.kind, ExprKind::This(_)),
    };
    match (&stmt.kind, stmt.call()) {
        (StmtKind::Check(Check::NonNull(object)), _) => !is_proved && !is_object(object),
        (StmtKind::Check(Check::Erased { .. }), _) => false,
        (StmtKind::Check(_) | StmtKind::Raise(_), _) => !is_proved,
        (StmtKind::Throw(_) | StmtKind::Unsupported(_), _) => true,
        (_, Some(call)) if operation(db, call.method).is_none() => {
            let mut effects = CallSite::of(call).steps(db, owner.class()).into_iter().map(|it| summary(db, it.node));
            effects.any(|it| !it.throws.is_empty() || it.traits.contains(Traits::OPAQUE))
        }
        _ => false,
    }
}
