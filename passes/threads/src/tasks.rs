//! Finds races between a task and the code that may run concurrently with it.

use itertools::Itertools;
use jvouch_contracts::*;
use jvouch_core::{Body, Operands, Stmt, StmtKind, Value, walk};
use jvouch_semantics::model::{Code, Constant, Diagnostic, FieldId, MethodId, Nesting};
use jvouch_semantics::tree::{BinaryOp, Expr, ExprKind, LocalId, Owner};
use jvouch_semantics::{Db, OwnerKey, body_owner, field, overridden_methods, source_files, uses};
use rustc_hash::FxHashSet;

use crate::aliases::{Name, has_tracked_variable, object_aliases};
use crate::entry::{held_on_entry, locks_of};
use crate::footprints::{Access, Focus, Footprint, Index, is_contents};
use crate::forks::{Fork, Task, forked_parameters, forks_in, is_forked_by_callee, parameter_of};
use crate::held::HeldLocks;
use crate::index::{all_members, is_trusted, operating_members};
use crate::locks::LockKind;
use crate::paths::Root;
use crate::publication::publications;
use crate::shipped::{Fact, state_named};
use crate::uses::Touched;
use crate::windows::{Window, block_around, captures, window};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TaskRace {
    pub state: HeapField,
    /// The field that holds the object, if the state belongs to an array or a library object.
    pub holder: Option<FieldId>,
    /// The alias names of that object at the racing access.
    pub(crate) names: Vec<Name>,
    pub(crate) forked_by: Owner,
    pub error: Diagnostic,
}

impl TaskRace {
    /// The field that races, or the fields that may lead to the object that races.
    pub(crate) fn fields(&self, db: &dyn Db) -> Vec<FieldId> {
        let own = if let HeapField::Declared(id) = self.state { Some(id) } else { None };
        let around = (!self.names.is_empty()).then(|| object_aliases(db).around(&self.names)).into_iter().flatten();
        let leading = around.filter_map(|it| if let Name::Field(id) = it { Some(id) } else { None });
        own.into_iter().chain(self.holder).chain(leading).filter(|it| is_seen(db, it.class)).collect()
    }
}

/// The races on arrays and collections that a variable of the member may refer to.
pub fn task_races_met_by<'db>(db: &'db dyn Db, owner: Owner, wanted: &[HeapField]) -> Vec<&'db TaskRace> {
    let is_wanted = |it| wanted.contains(&it);
    let members = [owner, body_owner(db, owner)];
    let is_met = |race: &&TaskRace| {
        !race.names.is_empty()
            && is_wanted(race.state)
            && object_aliases(db)
                .around(&race.names)
                .any(|it| matches!(it, Name::Variable(it, _) if members.contains(&it)))
    };
    let is_own = |it: &&TaskRace| it.holder.is_none() && it.state.is_open_to_libraries(db) && is_wanted(it.state);
    // The search of the whole build is costly, and only a race on contents has names.
    let may_meet =
        wanted.iter().any(|it| is_contents(db, *it)) && members.iter().any(|it| has_tracked_variable(db, *it));
    let elsewhere = if may_meet { all_task_races(db) } else { &[] };
    task_races_within(db, owner).into_iter().filter(is_own).chain(elsewhere.iter().filter(is_met)).collect()
}

/// The races of the tasks that are forked by the member, or by a local class inside it.
fn task_races_within(db: &dyn Db, owner: Owner) -> Vec<&TaskRace> {
    let (mut members, mut next) = (vec![owner], 0);
    while let Some(&member) = members.get(next) {
        next += 1;
        let Some(body) = jvouch_core::body(db, member) else { continue };
        jvouch_core::walk_deep(&body.block, &mut |stmt| {
            if let StmtKind::Let(_, Value::New(new)) = &stmt.kind
                && jvouch_semantics::class(db, new.class)
                    .is_some_and(|it| matches!(it.nesting, Nesting::Local | Nesting::Anonymous))
            {
                let own = jvouch_semantics::owners(db, new.class).iter().map(|it| it.owner);
                members.extend(own.filter(|it| !members.contains(it)).collect::<Vec<_>>());
            }
        });
    }
    members.into_iter().flat_map(|it| task_races(db, it, Focus::Everything)).collect()
}

fn task_races(db: &dyn Db, owner: Owner, focus: Focus) -> &[TaskRace] {
    #[salsa::tracked(returns(deref))]
    fn task_races_query(db: &dyn Db, key: OwnerKey, focus: Focus) -> Vec<TaskRace> {
        let owner = key.id(db);
        let Some(body) = jvouch_core::body(db, owner).filter(|_| !is_trusted(db, owner)) else { return Vec::new() };
        let mut races = races_in_libraries(db, owner, body);
        if let Some(search) = Search::of(db, owner, focus) {
            let mut found = Vec::new();
            search.forks.iter().for_each(|it| search.fork(it, &mut found));
            races.extend(found);
        }
        races
    }
    task_races_query(db, owner.key(db), focus)
}

/// The races of tasks that compiled methods fork, on objects that the member passes to those methods or gets back.
fn races_in_libraries(db: &dyn Db, owner: Owner, body: &Body) -> Vec<TaskRace> {
    let mut races = Vec::new();
    jvouch_core::walk_deep(&body.block, &mut |stmt| {
        let Some(call) = stmt.call().filter(|it| !is_source(db, it.method.class)) else { return };
        let stated = Fact::Races.about_method(db, call.method).iter().flat_map(|it| &it.words);
        for state in stated.filter_map(|it| state_named(db, it)) {
            let mut names = call.operands().into_iter().flat_map(|it| Name::all_of(db, owner, it)).collect_vec();
            if let StmtKind::Let(result, _) = &stmt.kind {
                names.push(Name::variable(db, owner, result.id));
            }
            let message = "a task may use an object that this call takes or gives, with no lock".to_owned();
            let error = Diagnostic::new(Code::Race, call.span, message);
            races.push(TaskRace { state, holder: None, names, forked_by: owner, error });
        }
    });
    races
}

/// Whether the member overrides a compiled method that a task of a compiled class calls.
fn is_called_by_compiled_task(db: &dyn Db, owner: Owner) -> bool {
    let is_called = |it: &MethodId| !is_source(db, it.class) && !Fact::Calls.about_method(db, *it).is_empty();
    Fact::Calls.is_used(db) && matches!(owner, Owner::Method(id) if overridden_methods(db, id).iter().any(is_called))
}

/// The members that may fork a task.
#[salsa::tracked(returns(deref))]
fn forking_members(db: &dyn Db) -> Vec<Owner> {
    let mut members: Vec<Owner> = source_files(db).iter().flat_map(|it| operating_members(db, *it)).copied().collect();
    let streams = crate::parallel::parallel_streams(db).marked_names();
    for name in streams {
        match name {
            Name::Variable(owner, _) => members.push(owner),
            Name::Field(id) => {
                members.extend(crate::index::users(db, id).iter().filter(|it| is_source(db, it.class())))
            }
            _ => {}
        }
    }
    if [Fact::Forks, Fact::Runs, Fact::Races].iter().any(|it| it.is_used(db)) {
        let forks = |it: &MethodId| {
            is_seen(db, it.class) && (is_forked_by_callee(db, *it) || !Fact::Races.about_method(db, *it).is_empty())
        };
        members.extend(all_members(db).filter(|it| uses(db, body_owner(db, *it)).calls.iter().any(forks)));
    }
    if Fact::Calls.is_used(db) {
        members.extend(all_members(db).filter(|it| is_called_by_compiled_task(db, *it)));
    }
    let (mut members, mut next) = (members.into_iter().unique().collect_vec(), 0);
    while let Some(&owner) = members.get(next) {
        next += 1;
        if let Owner::Method(id) = owner
            && !forked_parameters(db, id).is_empty()
        {
            let callers: Vec<Owner> = jvouch_escape::callers_of(db, id).filter(|it| !members.contains(it)).collect();
            members.extend(callers);
        }
    }
    members
}

#[salsa::tracked(returns(deref))]
pub(crate) fn all_task_races(db: &dyn Db) -> Vec<TaskRace> {
    forking_members(db).iter().flat_map(|it| task_races(db, *it, Focus::Everything)).cloned().collect()
}

/// The races on the field itself. Only the members whose tasks may touch it are searched.
pub(crate) fn task_races_on_field(db: &dyn Db, id: FieldId) -> Vec<&TaskRace> {
    let touching = forking_members(db).iter().filter(|it| fields_in_tasks(db, it.key(db)).contains(&id));
    let races = touching.flat_map(|it| task_races(db, *it, Focus::Field(id)));
    races.filter(|it| it.state == HeapField::Declared(id)).collect()
}

/// The fields that the member's tasks, or those of its compiled callees, may use.
#[salsa::tracked]
fn fields_in_tasks(db: &dyn Db, key: OwnerKey) -> FxHashSet<FieldId> {
    let (owner, search) = (key.id(db), Search::of(db, key.id(db), Focus::FieldsEvenIfGuarded));
    let own = search.iter().flat_map(|search| search.forks.iter().flat_map(|it| search.of_tasks(it)));
    let compiled = jvouch_core::body(db, owner).into_iter().flat_map(|it| races_in_libraries(db, owner, it));
    let states = own.map(|it| it.state).chain(compiled.map(|it| it.state));
    states.filter_map(|it| if let HeapField::Declared(id) = it { Some(id) } else { None }).collect()
}

/// The methods that the member's tasks may call and that other code may implement. Tasks that are the member's own
/// parameters are skipped.
pub(crate) fn open_calls_of_tasks(db: &dyn Db, owner: Owner) -> Vec<MethodId> {
    let body = forking_members(db).contains(&owner).then(|| jvouch_core::body(db, owner)).flatten();
    let Some(body) = body else { return Vec::new() };
    let held = locks_of(db, owner, body, &[]);
    let mut footprint = Footprint::new(db, owner, &held, Focus::FieldsEvenIfGuarded);
    for fork in forks_in(db, owner, body) {
        let tasks = fork.tasks.iter().filter(|it| parameter_of(db, body, &held.locals, it).is_none());
        tasks.for_each(|it| footprint.task(*it, fork.span()));
    }
    crate::unnamed::open_calls_behind(db, &footprint.callees.iter().map(|it| it.node).collect_vec())
}

struct Search<'db> {
    db: &'db dyn Db,
    owner: Owner,
    body: &'db Body,
    held: HeldLocks<'db>,
    forks: Vec<Fork<'db>>,
    focus: Focus,
}

impl<'db> Search<'db> {
    /// None if the member forks no task.
    fn of(db: &'db dyn Db, owner: Owner, focus: Focus) -> Option<Search<'db>> {
        let body = jvouch_core::body(db, owner)?;
        let mut forks = forks_in(db, owner, body);
        forks.extend(Fork::of_whole(body).filter(|_| is_called_by_compiled_task(db, owner)));
        let held = (!forks.is_empty()).then(|| locks_of(db, owner, body, &held_on_entry(db, owner)))?;
        Some(Search { db, owner, body, held, forks, focus })
    }

    fn accesses(&self, collect: impl FnOnce(&mut Footprint<'_, 'db>)) -> Vec<Access> {
        let mut footprint = Footprint::new(self.db, self.owner, &self.held, self.focus);
        collect(&mut footprint);
        footprint.finish()
    }

    fn of_tasks(&self, fork: &Fork<'db>) -> Vec<Access> {
        // A forked parameter is checked at the method's callers, which know what the task is.
        let is_parameter = |it: &&Task| {
            parameter_of(self.db, self.body, &self.held.locals, it).is_some()
                && !fork.is_parallel
                && window(self.db, self.owner, self.body, fork).repeated_by.is_empty()
                && self.has_callers()
        };
        self.accesses(|it| {
            fork.tasks.iter().filter(|it| !is_parameter(it)).for_each(|task| it.task(*task, fork.span()))
        })
    }

    /// Whether the method has callers, and each of them knows that its argument is forked. A call through a library
    /// supertype does not.
    fn has_callers(&self) -> bool {
        let (db, Owner::Method(id)) = (self.db, self.owner) else { return false };
        !forked_parameters(db, id).is_empty()
            && overridden_methods(db, id).iter().all(|it| is_source(db, it.class) || operation(db, *it).is_some())
            && (jvouch_escape::callers_of(db, id).next().is_some() || !Fact::KnewForks.about_method(db, id).is_empty())
    }

    fn fork(&self, fork: &Fork<'db>, races: &mut Vec<TaskRace>) {
        let (own, window) = (self.of_tasks(fork), window(self.db, self.owner, self.body, fork));
        let is_other = |it: &&Fork| {
            !std::ptr::eq(it.stmt, fork.stmt) && window.statements.iter().any(|own| std::ptr::eq(*own, it.stmt))
        };
        let mut beside = self.accesses(|footprint| {
            for stmt in &window.statements {
                footprint.statement(stmt);
                let is_task = |lambda| self.forks.iter().any(|it| it.runs(lambda));
                stmt.lambda()
                    .filter(|it| !is_task(it))
                    .into_iter()
                    .for_each(|it| footprint.task(Task::Lambda(it), stmt.span));
            }
        });
        // Two tasks that hold the same lock do not race. The forking code's locks are dropped, because its proof does
        // not know that they guard anything.
        beside.iter_mut().for_each(|it| it.locks.clear());
        beside.extend(self.forks.iter().filter(is_other).flat_map(|it| self.of_tasks(it)));
        let is_repeated = fork.is_parallel || !window.repeated_by.is_empty();
        for access in &own {
            let is_new_each_time = self.is_new_each_time(access, &window);
            let is_earlier = |it: &&Access| is_new_each_time && it.span.end <= fork.span().start;
            if let Some(rival) = beside.iter().filter(|it| !is_earlier(it)).find(|it| self.conflict(access, it)) {
                self.report(access, "by a task, while other code may use it", Some(rival), fork, races);
            } else if is_repeated
                && !is_new_each_time
                && !self.has_own_cell(access, fork, &window)
                && own.iter().any(|it| self.conflict(access, it))
            {
                self.report(access, "by a task that runs on several threads at once", None, fork, races);
            } else if !fork.is_parallel
                && (window.join.is_none() || window.may_leave)
                && self.is_reachable(access, fork)
            {
                let how = if window.join.is_some() {
                    "by a task that a throw or a jump may leave running"
                } else {
                    "by a task that nothing waits for"
                };
                self.report(access, how, None, fork, races);
            }
        }
    }

    fn conflict(&self, first: &Access, second: &Access) -> bool {
        let excludes =
            |it: &crate::Lock| it.kind != LockKind::Shared && it.path.root != Root::Holder && second.locks.contains(it);
        let are_apart = matches!((first.index, second.index), (Index::Constant(a), Index::Constant(b)) if a != b);
        first.state == second.state
            && (first.is_write || second.is_write)
            && !are_apart
            && !first.locks.iter().any(excludes)
            && self.may_alias(first, second)
    }

    fn may_alias(&self, first: &Access, second: &Access) -> bool {
        let is_new = |root| self.held.locals.is_new(root);
        let Some((first, second)) = first.object.as_ref().zip(second.object.as_ref()) else {
            // All aliases of an object that the build creates are known, so disjoint alias groups mean different
            // objects.
            let is_made = |it: &Access| it.object.as_ref().is_some_and(|it| it.fields.is_empty() && is_new(it.root));
            let are_named = !first.names.is_empty() && !second.names.is_empty();
            return !(are_named && (is_made(first) || is_made(second)))
                || object_aliases(self.db).overlap(&first.names, &second.names);
        };
        let is_old = |root| {
            matches!(root, Root::This(_))
                || self
                    .body
                    .parameters
                    .iter()
                    .any(|it| root == Root::Local(it.id) && self.held.locals.sources(it.id).1.is_empty())
        };
        let differ = |a, b| a != b && is_new(a) && (is_new(b) || is_old(b));
        let is_own = |it: &FieldId| jvouch_escape::is_confined(self.db, *it);
        let roots_differ = differ(first.root, second.root) || differ(second.root, first.root);
        match (&first.fields[..], &second.fields[..]) {
            ([], []) => !roots_differ,
            ([a], [b]) if a == b && is_own(a) => !roots_differ,
            (a, b) => a.last() == b.last() || !a.last().into_iter().chain(b.last()).any(is_own),
        }
    }

    /// The loops that fork the task again for the same object.
    fn loops_over<'w>(&self, access: &Access, window: &Window<'w>) -> Vec<&'w Stmt> {
        let root = access
            .object
            .as_ref()
            .map(|it| it.root)
            .filter(|it| self.held.locals.is_new(*it) && self.is_own_part(access));
        window.repeated_by.iter().copied().filter(|it| !root.is_some_and(|root| is_declared_in(it, root))).collect()
    }

    fn is_new_each_time(&self, access: &Access, window: &Window<'_>) -> bool {
        !window.repeated_by.is_empty() && self.loops_over(access, window).is_empty()
    }

    /// Whether each run of the task uses the element at its own index, as `i -> squares[i] = i * i` does.
    fn has_own_cell(&self, access: &Access, fork: &Fork<'_>, window: &Window<'_>) -> bool {
        let Index::Variable(index) = access.index else { return false };
        fork.counters.contains(&index)
            || matches!(self.loops_over(access, window)[..], [only] if self.copies_counter(index, only))
    }

    /// Whether the loop sets the variable to a copy of its counter, which changes by a constant in each iteration, as
    /// in `for (…; i++)`.
    fn copies_counter(&self, id: LocalId, around: &Stmt) -> bool {
        let Some(Value::Operand(Expr { kind: ExprKind::Local(counter), .. })) = self.held.locals.sources(id).0 else {
            return false;
        };
        let [Expr { kind: ExprKind::Binary(BinaryOp::Add | BinaryOp::Subtract, old, step), .. }] =
            self.held.locals.sources(*counter).1
        else {
            return false;
        };
        let moves = |it: &Stmt| matches!(it.kind, StmtKind::Assign(id, _) if id == *counter);
        old.kind == ExprKind::Local(*counter)
            && matches!(step.kind, ExprKind::Constant(Constant::Integer(it)) if it != 0)
            && is_declared_in(around, Root::Local(id))
            && matches!(&around.kind, StmtKind::Loop(it) if it.body.iter().any(moves))
    }

    fn is_own_part(&self, access: &Access) -> bool {
        access.object.iter().flat_map(|it| &it.fields).all(|it| jvouch_escape::is_confined(self.db, *it))
    }

    /// Whether code outside this member may use the state that the task accesses.
    fn is_reachable(&self, access: &Access, fork: &Fork<'_>) -> bool {
        let db = self.db;
        let is_at_risk = match access.state {
            _ if access.is_write => true,
            HeapField::Declared(id) if is_source(db, id.class) => {
                !dependent_invariants(db, access.state, None).is_empty() && crate::guards::is_written(db, id)
                    || crate::guards::is_written_elsewhere(db, id, Touched::Field, self.owner)
            }
            state => {
                let holder =
                    access.object.as_ref().and_then(|it| it.fields.last()).filter(|it| is_source(db, it.class));
                let is_written =
                    |id: FieldId, touched| crate::guards::is_written_elsewhere(db, id, touched, self.owner);
                // The object may be nested at any depth inside a field of the same alias group.
                let is_written_inside = |name: Name| {
                    matches!(name, Name::Field(id) if is_source(db, id.class)
                        && [Touched::Content, Touched::Beyond].iter().any(|it| is_written(id, it(Some(state)))))
                };
                match holder {
                    Some(id) => is_written(*id, Touched::Content(Some(state))),
                    None if access.names.is_empty() || !access.locks.is_empty() => false,
                    None => object_aliases(db).around(&access.names).any(is_written_inside),
                }
            }
        };
        let root = access
            .object
            .as_ref()
            .map(|it| it.root)
            .filter(|it| self.held.locals.is_new(*it) && self.is_own_part(access))
            .filter(|it| !matches!(it, Root::Local(id) if captures(self.body, fork.stmt, *id)));
        let hands_over = |stmt: &&jvouch_core::Stmt| {
            let is_prepared = matches!(&stmt.kind, StmtKind::Let(_, Value::New(it)) if operation(db, it.constructor.method) == Some(Operation::Prepare));
            is_prepared
                || std::ptr::eq(*stmt, fork.stmt)
                || self
                    .forks
                    .iter()
                    .any(|it| std::ptr::eq(it.stmt, *stmt) || stmt.lambda().is_some_and(|lambda| it.runs(lambda)))
                || stmt.call().is_some_and(|it| operation(db, it.method) == Some(Operation::Join))
        };
        is_at_risk
            && (root.is_some() || !access.is_made_in(db, self.owner, block_around(self.body, fork.stmt)))
            && root.is_none_or(|it| {
                !publications(db, self.owner.class(), self.body, &self.held.locals, it).iter().all(hands_over)
            })
    }

    fn report(&self, access: &Access, how: &str, rival: Option<&Access>, fork: &Fork<'_>, races: &mut Vec<TaskRace>) {
        let holder = access
            .object
            .as_ref()
            .and_then(|it| it.fields.last().copied())
            .filter(|_| access.state.is_open_to_libraries(self.db));
        let name = match (holder, access.state) {
            (Some(id), _) => format!("the object in `{}`", field(self.db, id).name),
            (_, HeapField::Declared(id)) if is_seen(self.db, id.class) => format!("`{}`", field(self.db, id).name),
            (_, HeapField::State(state)) => format!("the state `{}`", state.name),
            (_, HeapField::Elements(_)) => "an element of an array".to_owned(),
            _ => "an object".to_owned(),
        };
        let verb = if access.is_write { "written" } else { "read" };
        let labels = [
            rival.map(|it| (it.span, "this may run at the same time")),
            Some((fork.span(), "the task goes to another thread here")),
        ];
        let error = Diagnostic {
            labels: labels
                .into_iter()
                .flatten()
                .filter(|it| it.0 != access.span)
                .map(|it| (it.0, it.1.to_owned()))
                .collect(),
            notes: vec!["guard it with one lock at every use, or wait for the task first".to_owned()],
            ..Diagnostic::new(Code::Race, access.span, format!("{name} is {verb} here with no lock {how}"))
        };
        let is_same = |it: &TaskRace| {
            (it.state, it.holder) == (access.state, holder) && access.names.iter().all(|name| it.names.contains(name))
        };
        if !races.iter().any(is_same) {
            let names = access.names.iter().chain(rival.iter().flat_map(|it| &it.names)).copied().collect();
            races.push(TaskRace { state: access.state, holder, names, forked_by: self.owner, error });
        }
    }
}

/// Whether the root is a variable declared inside the loop, so that each iteration has its own.
fn is_declared_in(around: &Stmt, root: Root) -> bool {
    let mut found = false;
    walk(std::slice::from_ref(around), &mut |stmt| {
        found |= matches!(&stmt.kind, StmtKind::Let(variable, _) if Root::Local(variable.id) == root)
    });
    found
}
