//! Races between a task and the code that may run beside it.

use jvouch_contracts::*;
use jvouch_core::{Body, StmtKind, Value, walk};
use jvouch_semantics::model::{Code, Constant, Diagnostic, FieldId, Nesting, Span};
use jvouch_semantics::tree::{BinaryOp, Expr, ExprKind, LocalId, Owner};
use jvouch_semantics::{Db, OwnerKey, field, source_files};

use crate::entry::{held_on_entry, locks_of};
use crate::footprints::{Access, Footprint, Index};
use crate::forks::{Fork, Task, Window, forked_parameters, forks_in, window};
use crate::held::HeldLocks;
use crate::index::{is_trusted, operating_members};
use crate::locks::LockKind;
use crate::paths::Root;
use crate::publication::publications;
use crate::uses::Touched;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TaskRace {
    pub state: HeapField,
    /// The field that holds the object, if the state is a library's or an array's.
    pub holder: Option<FieldId>,
    pub error: Diagnostic,
}

/// Those of the tasks that the member forks, or a class that it declares.
pub fn task_races_within(db: &dyn Db, owner: Owner) -> Vec<&TaskRace> {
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
    members.into_iter().flat_map(|it| task_races(db, it)).collect()
}

fn task_races(db: &dyn Db, owner: Owner) -> &[TaskRace] {
    #[salsa::tracked(returns(deref))]
    fn task_races_query(db: &dyn Db, key: OwnerKey) -> Vec<TaskRace> {
        let owner = key.id(db);
        let Some(body) = jvouch_core::body(db, owner).filter(|_| !is_trusted(db, owner)) else { return Vec::new() };
        let forks = forks_in(db, body);
        if forks.is_empty() {
            return Vec::new();
        }
        let held = locks_of(db, owner, body, &held_on_entry(db, owner));
        let mut search = Search { db, owner, body, held: &held, forks: &forks, races: Vec::new() };
        forks.iter().for_each(|it| search.fork(it));
        search.races
    }
    task_races_query(db, owner.key(db))
}

#[salsa::tracked(returns(deref))]
pub(crate) fn all_task_races(db: &dyn Db) -> Vec<TaskRace> {
    let mut members: Vec<Owner> = source_files(db).iter().flat_map(|it| operating_members(db, *it)).copied().collect();
    let mut next = 0;
    while let Some(&owner) = members.get(next) {
        next += 1;
        if let Owner::Method(id) = owner
            && (!forked_parameters(db, id.key(db)).is_empty() || crate::parallel::gives_parallel_stream(db, id))
        {
            let callers: Vec<Owner> = jvouch_escape::callers_of(db, id).filter(|it| !members.contains(it)).collect();
            members.extend(callers);
        }
    }
    members.into_iter().flat_map(|it| task_races(db, it)).cloned().collect()
}

struct Search<'a, 'db> {
    db: &'db dyn Db,
    owner: Owner,
    body: &'db Body,
    held: &'a HeldLocks<'db>,
    forks: &'a [Fork<'db>],
    races: Vec<TaskRace>,
}

impl<'db> Search<'_, 'db> {
    fn accesses(&self, collect: impl FnOnce(&mut Footprint<'_, 'db>)) -> Vec<Access> {
        let mut footprint = Footprint { db: self.db, class: self.owner.class(), held: self.held, accesses: Vec::new() };
        collect(&mut footprint);
        footprint.accesses
    }

    fn of_tasks(&self, fork: &Fork<'db>) -> Vec<Access> {
        // The callers of a method that forks its parameter know better what that is.
        let is_parameter = |it: &&Task| {
            let root = if let Task::Object(object) = it {
                self.held.locals.path(self.db, object).map(|it| it.root)
            } else {
                None
            };
            self.body.parameters.iter().any(|it| root == Some(Root::Local(it.id)))
                && !fork.is_parallel
                && self.has_callers()
        };
        self.accesses(|it| {
            fork.tasks.iter().filter(|it| !is_parameter(it)).for_each(|task| it.task(*task, fork.span()))
        })
    }

    fn has_callers(&self) -> bool {
        matches!(self.owner, Owner::Method(id) if !forked_parameters(self.db, id.key(self.db)).is_empty()
            && jvouch_escape::callers_of(self.db, id).next().is_some())
    }

    fn fork(&mut self, fork: &Fork<'db>) {
        let (own, window) = (self.of_tasks(fork), window(self.db, self.body, fork));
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
        // Two tasks that hold one lock do not race. The proof of the forking code does not know of such a lock.
        beside.iter_mut().for_each(|it| it.locks.clear());
        beside.extend(self.forks.iter().filter(is_other).flat_map(|it| self.of_tasks(it)));
        let is_repeated = fork.is_parallel || window.repeated_by.is_some();
        for access in &own {
            let is_new_each_time = self.is_new_each_time(access, &window);
            let is_earlier = |it: &&Access| is_new_each_time && it.span.end <= fork.span().start;
            if let Some(rival) = beside.iter().filter(|it| !is_earlier(it)).find(|it| self.conflict(access, it)) {
                self.report(access, "by a task, while other code may use it", Some(rival.span), fork);
            } else if is_repeated
                && !is_new_each_time
                && !self.has_own_cell(access, fork, &window)
                && own.iter().any(|it| self.conflict(access, it))
            {
                self.report(access, "by a task that runs on several threads at once", None, fork);
            } else if !fork.is_parallel
                && (window.join.is_none() || window.may_leave)
                && self.is_reachable(access, fork)
            {
                let how = if window.join.is_some() {
                    "by a task that a throw or a jump may leave running"
                } else {
                    "by a task that nothing waits for"
                };
                self.report(access, how, None, fork);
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
        let Some((first, second)) = first.object.as_ref().zip(second.object.as_ref()) else { return true };
        let is_new = |root| self.held.locals.is_new(root);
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

    fn is_new_each_time(&self, access: &Access, window: &Window<'_>) -> bool {
        let root = access.object.as_ref().map(|it| it.root).filter(|it| self.held.locals.is_new(*it));
        root.is_some_and(|it| is_declared_in(window, it)) && self.is_own_part(access)
    }

    /// Whether each run of the task uses the element at its own index, as `i -> squares[i] = i * i` does.
    fn has_own_cell(&self, access: &Access, fork: &Fork<'_>, window: &Window<'_>) -> bool {
        let Index::Variable(index) = access.index else { return false };
        fork.counters.contains(&index) || is_declared_in(window, Root::Local(index)) && self.copies_counter(index)
    }

    /// Whether the variable is a copy of one that only ever moves by a step, as the `i` of `for (…; i++)` does.
    fn copies_counter(&self, id: LocalId) -> bool {
        let Some(Value::Operand(Expr { kind: ExprKind::Local(counter), .. })) = self.held.locals.sources(id).0 else {
            return false;
        };
        let [Expr { kind: ExprKind::Binary(BinaryOp::Add | BinaryOp::Subtract, old, step), .. }] =
            self.held.locals.sources(*counter).1
        else {
            return false;
        };
        old.kind == ExprKind::Local(*counter)
            && matches!(step.kind, ExprKind::Constant(Constant::Integer(it)) if it != 0)
    }

    fn is_own_part(&self, access: &Access) -> bool {
        access.object.iter().flat_map(|it| &it.fields).all(|it| jvouch_escape::is_confined(self.db, *it))
    }

    /// Whether code outside this member may use what the task does.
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
                holder.is_some_and(|it| {
                    crate::guards::is_written_elsewhere(db, *it, Touched::Content(Some(state)), self.owner)
                })
            }
        };
        let root = access
            .object
            .as_ref()
            .map(|it| it.root)
            .filter(|it| self.held.locals.is_new(*it) && self.is_own_part(access))
            .filter(|it| !matches!(it, Root::Local(id) if crate::forks::captures(self.body, fork.stmt, *id)));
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
            && root.is_none_or(|it| {
                !publications(db, self.owner.class(), self.body, &self.held.locals, it).iter().all(hands_over)
            })
    }

    fn report(&mut self, access: &Access, how: &str, rival: Option<Span>, fork: &Fork<'_>) {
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
            rival.map(|it| (it, "this may run at the same time")),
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
        if !self.races.iter().any(|it| (it.state, it.holder) == (access.state, holder)) {
            self.races.push(TaskRace { state: access.state, holder, error });
        }
    }
}

/// Whether each round of the loop that repeats the fork has a variable of its own for the root.
fn is_declared_in(window: &Window<'_>, root: Root) -> bool {
    let mut found = false;
    walk(window.repeated_by.map(std::slice::from_ref).unwrap_or_default(), &mut |stmt| {
        found |= matches!(&stmt.kind, StmtKind::Let(variable, _) if Root::Local(variable.id) == root)
    });
    found
}
