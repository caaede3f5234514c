//! The statements that hand code to other threads.

use itertools::Itertools;
use jvouch_contracts::*;
use jvouch_core::{Body, Call, Lambda, Operands, Stmt, StmtKind, Value, walk_deep};
use jvouch_semantics::model::{ClassId, MethodId, Span};
use jvouch_semantics::tree::{Expr, LocalId, Owner};
use jvouch_semantics::{Db, MethodKey, method};

use crate::aliases::targets;
use crate::parallel::{argument_makers, counts, pipeline_of, turns_parallel};
use crate::paths::{Locals, Path, Root};
use crate::shipped::Fact;

#[derive(Clone, Copy)]
pub(crate) enum Task<'db> {
    Lambda(&'db Lambda),
    /// An object whose methods another thread calls.
    Object(&'db Expr),
    /// Any instance of the class.
    Any(ClassId),
    /// The work that a library method does on a parallel stream, apart from calling the functions that it is passed.
    Stage(&'db Call),
    /// The whole body of the member.
    Whole(&'db Body),
}

pub(crate) struct Fork<'db> {
    pub stmt: &'db Stmt,
    pub tasks: Vec<Task<'db>>,
    /// The variable that holds the thread or the future.
    pub handle: Option<LocalId>,
    /// The variables that hold a different number in each run of the task, such as the index of a parallel range.
    pub counters: Vec<LocalId>,
    /// Whether the tasks run concurrently with each other, and have all ended when the last call on their stream
    /// returns.
    pub is_parallel: bool,
}

impl<'db> Fork<'db> {
    /// Treats the whole body as a task that any number of threads may run at once.
    pub fn of_whole(body: &'db Body) -> Option<Fork<'db>> {
        let (stmt, tasks) = (body.block.first()?, vec![Task::Whole(body)]);
        Some(Fork { stmt, tasks, handle: None, counters: Vec::new(), is_parallel: true })
    }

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
pub(crate) fn is_task(db: &dyn Db, ty: &jvouch_semantics::model::Type) -> bool {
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
        // A JDK task object, such as a `Thread`, runs the tasks that it was constructed from.
        Some((_, Value::New(new))) if is_in_jdk(db, new.class) => tasks_of(db, locals, &new.constructor, &|_| true),
        Some((_, Value::Call(made))) if is_in_jdk(db, made.method.class) && made.receiver.is_none() => {
            tasks_of(db, locals, made, &|_| true)
        }
        _ => vec![Task::Object(operand)],
    };
    functions.flat_map(task).collect()
}

pub(crate) fn forks_in<'db>(db: &'db dyn Db, owner: Owner, body: &'db Body) -> Vec<Fork<'db>> {
    let (locals, mut calls) = (Locals::of(body), Vec::new());
    walk_deep(&body.block, &mut |stmt| calls.extend(stmt.call().map(|it| (stmt, it))));
    let result = |stmt: &Stmt| if let StmtKind::Let(variable, _) = &stmt.kind { Some(variable.id) } else { None };
    let origin = |call: &Call| call.receiver.as_ref().and_then(|it| locals.value(it));
    let of_libraries = calls.iter().filter(|it| !is_source(db, it.1.method.class));
    let stages = of_libraries.filter_map(|it| Some((pipeline_of(db, owner, it.0, it.1)?, *it))).collect_vec();
    let mut forks = Vec::new();
    for (pipeline, (stmt, _)) in stages.iter().unique_by(|it| it.0) {
        let own = stages.iter().filter(|it| it.0 == *pipeline).map(|it| it.1.1).collect_vec();
        forks.push(parallel_fork(db, &locals, stmt, &own));
    }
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
                // Only a method that is specified as a fork is known to wait for all the tasks.
                let is_parallel = operation(db, call.method) == Some(Operation::Fork);
                forks.push(Fork { stmt, tasks: tasks.clone(), handle: None, counters: Vec::new(), is_parallel: true });
                if is_parallel {
                    continue;
                }
                (tasks, None)
            }
            Some(Operation::Fork) => (own(), result(stmt)),
            // If the thread is started through an alias, it may be running at any time after its creation.
            Some(Operation::Prepare) => {
                let starts = |it: &Call| {
                    operation(db, it.method) == Some(Operation::Fork)
                        && origin(it).is_some_and(|it| Some(it.0) == result(stmt) && is_plain_thread(db, it.1))
                };
                (if calls.iter().any(|it| starts(it.1)) { Vec::new() } else { own() }, None)
            }
            _ if turns_parallel(db, call) => {
                let is_stage = stages.iter().any(|it| std::ptr::eq(it.1.0, stmt));
                forks.extend((!is_stage).then(|| parallel_fork(db, &locals, stmt, &[call])));
                continue;
            }
            _ if is_seen(db, call.method.class) => (tasks_of(db, &locals, call, &|at| is_forked(db, call, at)), None),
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

/// The fork for the calls of one parallel stream pipeline, whose functions all run concurrently.
fn parallel_fork<'db>(db: &dyn Db, locals: &Locals<'db>, stmt: &'db Stmt, stages: &[&'db Call]) -> Fork<'db> {
    let functions = |it: &'db Call| tasks_of(db, locals, it, &|_| true);
    let first = |it: Task| if let Task::Lambda(it) = it { Some(it.body.parameters.first()?.id) } else { None };
    let counted = stages.iter().copied().filter(|it| counts(db, locals, it)).flat_map(functions);
    let calls = stages.iter().copied().chain(stages.iter().flat_map(|it| argument_makers(db, locals, it)));
    let tasks = calls.flat_map(functions).chain(stages.iter().map(|it| Task::Stage(it))).collect();
    Fork { stmt, tasks, handle: None, counters: counted.filter_map(first).collect(), is_parallel: true }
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

/// The tasks that a collection of `element`s may contain: any value of that type in the body, or in another collection.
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

/// Whether code that the call runs may hand the argument to another thread.
fn is_forked(db: &dyn Db, call: &Call, at: usize) -> bool {
    targets(db, call).into_iter().any(|it| forked_parameters(db, it).contains(&at))
        || is_forked_by_library(db, call.method, at)
}

fn is_forked_by_library(db: &dyn Db, id: MethodId, at: usize) -> bool {
    let is_run = |it: &ClassId| !Fact::Runs.about(db, &it.0).is_empty();
    let ty = method(db, id).parameters.get(at).and_then(|it| it.ty.class_id());
    Fact::Forks.about_method(db, id).iter().any(|it| it.words.contains(&at.to_string()))
        || Fact::Runs.is_used(db)
            && !is_source(db, id.class)
            && is_seen(db, id.class)
            && ty.is_some_and(|it| supertypes(db, it).iter().any(is_run))
}

/// Whether a call of the method may hand some argument to another thread.
pub(crate) fn is_forked_by_callee(db: &dyn Db, id: MethodId) -> bool {
    let parameters = &method(db, id).parameters;
    let overriders = || implementations(db, id, id.class).iter().map(|it| it.1);
    parameters.iter().any(|it| is_task(db, &it.ty))
        && ((0..parameters.len()).any(|at| is_forked_by_library(db, id, at))
            || overriders().chain([id]).any(|it| !forked_parameters(db, it).is_empty()))
}

/// The position of the parameter that is forked as this task, if it is a parameter.
pub(crate) fn parameter_of(db: &dyn Db, body: &Body, locals: &Locals<'_>, task: &Task<'_>) -> Option<usize> {
    let Task::Object(object) = task else { return None };
    let path = locals.path(db, object)?;
    body.parameters.iter().position(|it| path == Path::at(Root::Local(it.id)))
}

/// The parameters that a method of the sources hands to another thread.
pub(crate) fn forked_parameters(db: &dyn Db, id: MethodId) -> &[usize] {
    #[salsa::tracked(returns(deref), cycle_result = none_forked)]
    fn forked_query(db: &dyn Db, key: MethodKey) -> Vec<usize> {
        let owner = Owner::Method(key.id(db));
        let Some(body) = jvouch_core::body(db, owner) else { return Vec::new() };
        let (locals, tasks) = (Locals::of(body), forks_in(db, owner, body).into_iter().flat_map(|it| it.tasks));
        tasks.filter_map(|it| parameter_of(db, body, &locals, &it)).sorted().dedup().collect()
    }
    let may_fork = is_source(db, id.class) && method(db, id).parameters.iter().any(|it| is_task(db, &it.ty));
    if may_fork { forked_query(db, id.key(db)) } else { &[] }
}

fn none_forked(_: &dyn Db, _: salsa::Id, _: MethodKey) -> Vec<usize> {
    Vec::new()
}

/// The methods that another thread may call on a task that is not a lambda.
pub(crate) fn entry_points(db: &dyn Db, task: ClassId) -> Vec<MethodId> {
    let above = supertypes(db, task).iter().filter(|it| !is_source(db, **it));
    let methods = above.filter_map(|it| jvouch_semantics::class(db, *it)).flat_map(|it| &it.methods);
    let is_hook = |it: &jvouch_semantics::model::Method| {
        it.flags.contains(jvouch_semantics::model::Flags::ABSTRACT) && jvouch_contracts::is_task_class(db, it.id.class)
    };
    methods.filter(|it| is_function_method(db, it.id) || is_hook(it)).map(|it| it.id).collect()
}
