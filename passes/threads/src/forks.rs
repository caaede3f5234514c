//! The statements that hand code to other threads, and the code that may run beside it.

use jvouch_contracts::*;
use jvouch_core::{Body, Call, Lambda, Operands, Stmt, StmtKind, Value, walk, walk_deep};
use jvouch_semantics::model::{ClassId, MethodId, Span};
use jvouch_semantics::tree::{Expr, ExprKind, LocalId, Owner, Part};
use jvouch_semantics::{Db, MethodKey, method};

use crate::parallel::{chain_of, is_parallel};
use crate::paths::{Locals, uncast};

#[derive(Clone, Copy)]
pub(crate) enum Task<'db> {
    Lambda(&'db Lambda),
    /// An object whose methods another thread calls.
    Object(&'db Expr),
    /// Any instance of the class.
    Any(ClassId),
}

pub(crate) struct Fork<'db> {
    pub stmt: &'db Stmt,
    pub tasks: Vec<Task<'db>>,
    /// The variable with the thread or the future.
    handle: Option<LocalId>,
    /// The variables that each run of a task is given a number of its own in.
    pub counters: Vec<LocalId>,
    /// Whether the tasks run beside each other, and have all ended when the last call on their stream returns.
    pub is_parallel: bool,
}

/// What the forking thread may do while a task runs.
pub(crate) struct Window<'db> {
    pub statements: Vec<&'db Stmt>,
    pub join: Option<&'db Call>,
    /// Whether the method may end by a jump or by a declared exception before the task has.
    pub may_leave: bool,
    /// The loop that may fork the task again before it has ended.
    pub repeated_by: Option<&'db Stmt>,
}

impl<'db> Fork<'db> {
    pub fn runs(&self, lambda: &Lambda) -> bool {
        self.tasks.iter().any(|it| matches!(it, Task::Lambda(it) if std::ptr::eq(*it, lambda)))
    }

    pub fn span(&self) -> Span {
        self.stmt.call().map_or(self.stmt.span, |it| it.span)
    }
}

pub(crate) fn is_function(db: &dyn Db, ty: &jvouch_semantics::model::Type) -> bool {
    let declared = ty.class_id().and_then(|it| jvouch_semantics::class(db, it));
    declared.is_some_and(|it| it.is_interface() && !holds_elements(db, it.id))
}

/// Whether a value of the type may be code for another thread: a function, a thread or the like.
fn is_task(db: &dyn Db, ty: &jvouch_semantics::model::Type) -> bool {
    is_function(db, ty) || ty.class_id().is_some_and(|it| jvouch_contracts::is_task_class(db, it))
}

fn tasks_of<'db>(
    db: &dyn Db,
    locals: &Locals<'db>,
    call: &'db Call,
    is_wanted: &dyn Fn(usize) -> bool,
) -> Vec<Task<'db>> {
    let operands = call.arguments.iter().zip(&method(db, call.method).parameters).enumerate();
    let functions = operands.filter(|(at, it)| is_wanted(*at) && is_task(db, &it.1.ty)).map(|it| it.1.0);
    let task = |operand: &'db Expr| match locals.value(operand) {
        Some((_, Value::Lambda(lambda))) => vec![Task::Lambda(lambda)],
        // A library's own task runs those that it was made from.
        Some((_, Value::New(new))) if is_in_jdk(db, new.class) => tasks_of(db, locals, &new.constructor, &|_| true),
        Some((_, Value::Call(made))) if is_in_jdk(db, made.method.class) && made.receiver.is_none() => {
            tasks_of(db, locals, made, &|_| true)
        }
        _ => vec![Task::Object(operand)],
    };
    functions.flat_map(task).collect()
}

pub(crate) fn forks_in<'db>(db: &'db dyn Db, body: &'db Body) -> Vec<Fork<'db>> {
    let (locals, mut calls) = (Locals::of(body), Vec::new());
    walk_deep(&body.block, &mut |stmt| calls.extend(stmt.call().map(|it| (stmt, it))));
    let result = |stmt: &Stmt| if let StmtKind::Let(variable, _) = &stmt.kind { Some(variable.id) } else { None };
    let origin = |call: &Call| call.receiver.as_ref().and_then(|it| locals.value(it));
    let mut forks = Vec::new();
    for &(stmt, call) in &calls {
        let own = || tasks_of(db, &locals, call, &|_| true);
        let (tasks, handle) = match operation(db, call.method) {
            Some(Operation::Fork) if call.arguments.is_empty() => {
                let mut tasks: Vec<Task> = call.receiver.iter().map(Task::Object).collect();
                if let Some((_, Value::New(new))) = origin(call).filter(|it| is_plain_thread(db, it.1)) {
                    tasks = tasks_of(db, &locals, &new.constructor, &|_| true);
                }
                (tasks, origin(call).map(|it| it.0))
            }
            Some(Operation::Fork | Operation::Prepare) if element_task(db, call).is_some() => {
                let tasks = element_task(db, call).map(|it| tasks_among(db, body, &locals, it)).unwrap_or_default();
                // Only a fork with a spec is known to wait for them all.
                let is_parallel = operation(db, call.method) == Some(Operation::Fork);
                forks.push(Fork { stmt, tasks: tasks.clone(), handle: None, counters: Vec::new(), is_parallel: true });
                if is_parallel {
                    continue;
                }
                (tasks, None)
            }
            Some(Operation::Fork) => (own(), result(stmt)),
            // A thread that is started under another name may run from here on.
            Some(Operation::Prepare) => {
                let starts = |it: &Call| {
                    operation(db, it.method) == Some(Operation::Fork)
                        && origin(it).is_some_and(|it| Some(it.0) == result(stmt) && is_plain_thread(db, it.1))
                };
                (if calls.iter().any(|it| starts(it.1)) { Vec::new() } else { own() }, None)
            }
            _ if is_parallel(db, call) => {
                let chain = chain_of(&locals, &calls.iter().map(|it| it.1).collect::<Vec<_>>(), call);
                let tasks = |it: &&'db Call| tasks_of(db, &locals, it, &|_| true);
                let counted = chain.iter().filter(|it| crate::parallel::counts(db, &locals, it)).flat_map(tasks);
                let first =
                    |it: Task| if let Task::Lambda(it) = it { Some(it.body.parameters.first()?.id) } else { None };
                let counters = counted.filter_map(first).collect();
                forks.push(Fork {
                    stmt,
                    tasks: chain.iter().flat_map(tasks).collect(),
                    handle: None,
                    counters,
                    is_parallel: true,
                });
                continue;
            }
            _ if is_source(db, call.method.class) && call.arguments.iter().any(|it| is_function(db, &it.ty)) => {
                (tasks_of(db, &locals, call, &|at| forked_parameters(db, call.method.key(db)).contains(&at)), None)
            }
            _ => continue,
        };
        forks.extend((!tasks.is_empty()).then_some(Fork {
            stmt,
            tasks,
            handle,
            counters: Vec::new(),
            is_parallel: false,
        }));
    }
    forks
}

fn is_plain_thread(db: &dyn Db, made: &Value) -> bool {
    matches!(made, Value::New(new) if is_in_jdk(db, new.class))
}

/// The class of the tasks, if the call is given a collection of them.
fn element_task(db: &dyn Db, call: &Call) -> Option<ClassId> {
    element_class(db, &call.arguments.first()?.ty)
}

fn element_class(db: &dyn Db, ty: &jvouch_semantics::model::Type) -> Option<ClassId> {
    class_of(db, ty).filter(|it| holds_elements(db, *it))?;
    class_of(db, ty.as_class()?.arguments().first()?)
}

/// A collection of tasks may hold any value of its element type that the body has, or that another collection holds.
fn tasks_among<'db>(db: &dyn Db, body: &'db Body, locals: &Locals<'db>, element: ClassId) -> Vec<Task<'db>> {
    let (mut tasks, mut is_open) = (Vec::new(), false);
    let fits = |it: ClassId| jvouch_contracts::extends(db, it, element);
    walk_deep(&body.block, &mut |stmt| {
        for operand in stmt.operands() {
            match locals.value(operand).map(|it| it.1) {
                _ if !class_of(db, &operand.ty).is_some_and(fits) => {}
                Some(Value::Lambda(lambda)) => tasks.push(Task::Lambda(lambda)),
                _ => tasks.push(Task::Object(operand)),
            }
            let is_made_here = match locals.value(operand) {
                Some((_, Value::Call(call))) => is_in_jdk(db, call.method.class),
                value => matches!(value, Some((_, Value::New(_)))),
            };
            is_open |= !is_made_here && element_class(db, &operand.ty).is_some_and(fits);
        }
    });
    tasks.extend(is_open.then_some(Task::Any(element)));
    tasks
}

/// The parameters of a method that it hands to another thread.
#[salsa::tracked(returns(deref), cycle_result = none_forked)]
pub(crate) fn forked_parameters(db: &dyn Db, key: MethodKey) -> Vec<usize> {
    let Some(body) = jvouch_core::body(db, Owner::Method(key.id(db))) else { return Vec::new() };
    let tasks: Vec<Task> = forks_in(db, body).into_iter().flat_map(|it| it.tasks).collect();
    let is_forked =
        |id: LocalId| tasks.iter().any(|it| matches!(it, Task::Object(it) if uncast(it).kind == ExprKind::Local(id)));
    body.parameters.iter().enumerate().filter(|it| is_forked(it.1.id)).map(|it| it.0).collect()
}

fn none_forked(_: &dyn Db, _: salsa::Id, _: MethodKey) -> Vec<usize> {
    Vec::new()
}

/// Whether the call forks one task, which the same code then waits for.
pub fn is_joined_once(db: &dyn Db, owner: Owner, call: &Call) -> bool {
    jvouch_core::body(db, owner).is_some_and(|body| {
        let is_it = |it: &&Fork| it.stmt.call().is_some_and(|it| std::ptr::eq(it, call));
        forks_in(db, body).iter().find(is_it).is_some_and(|it| window(db, body, it).join.is_some())
    })
}

pub(crate) fn window<'db>(db: &'db dyn Db, body: &'db Body, fork: &Fork<'db>) -> Window<'db> {
    let mut window = Window { statements: Vec::new(), join: None, may_leave: false, repeated_by: None };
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
    for (depth, &(block, index)) in way.iter().enumerate().rev() {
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
            window.repeated_by = Some(&block[index]);
            walk(&it.body, &mut |it| window.statements.push(it));
        }
        let joins = |call: &Call| window.repeated_by.is_none() && is_join(call);
        let mut found = Vec::new();
        window.join = scan(&block[index + 1..], &joins, &mut found);
        window.statements.extend(found);
    }
    let jumps = |it: &&Stmt| {
        matches!(it.kind, StmtKind::Return(_) | StmtKind::Throw(_)) || it.call().is_some_and(|it| !it.throws.is_empty())
    };
    window.may_leave = window.statements.iter().any(jumps) || window.join.is_some_and(|it| !it.throws.is_empty());
    window
}

fn leaves(handler: &[Stmt]) -> bool {
    handler.last().is_some_and(|it| matches!(it.kind, StmtKind::Return(_) | StmtKind::Throw(_)))
}

/// Lists the statements up to the first join that every run through them reaches, and returns that.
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

/// Each block on the way to the statement, with the index of the next step. It starts in the innermost lambda.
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

/// The methods that another thread may call on a task that is no lambda.
pub(crate) fn entry_points(db: &dyn Db, task: ClassId) -> Vec<MethodId> {
    let above = supertypes(db, task).iter().filter(|it| !is_source(db, **it));
    let methods = above.filter_map(|it| jvouch_semantics::class(db, *it)).flat_map(|it| &it.methods);
    let is_hook = |it: &jvouch_semantics::model::Method| {
        it.flags.contains(jvouch_semantics::model::Flags::ABSTRACT) && jvouch_contracts::is_task_class(db, it.id.class)
    };
    methods.filter(|it| is_function_method(db, it.id) || is_hook(it)).map(|it| it.id).collect()
}

/// Whether the statement stands in a lambda that the variable is declared outside of.
pub(crate) fn captures(body: &Body, stmt: &Stmt, id: LocalId) -> bool {
    let mut is_own = false;
    let block = way_to(&body.block, stmt).and_then(|it| it.first().map(|it| it.0)).unwrap_or_default();
    walk(block, &mut |it| is_own |= matches!(&it.kind, StmtKind::Let(variable, _) if variable.id == id));
    !is_own
}
