//! Locks, tasks, and the new objects that other threads cannot reach yet.

use jvouch_contracts::{Operation, implementations, is_in_jdk, operation};
use jvouch_core::{Block, Body, Operands, Stmt, StmtKind, Value, walk};
use jvouch_effects::{Node, Traits, summary};
use jvouch_ir::Term;
use jvouch_logic::{HeldLock, Invocation, Task, fork, guarded};
use jvouch_semantics::method;
use jvouch_semantics::model::Span;
use jvouch_semantics::tree::{Expr, ExprKind, LocalId, Owner, Variable};
use jvouch_threads::{
    HeldLocks, Lock, LockKind, held_on_entry, is_joined_once, is_released_by_join, keeps_receiver, lock_of_call,
    publishes,
};

use super::Walker;
use super::jumps::Enclosing;
use crate::inlining::is_plain;

/// What the walk over one body knows of threads.
#[derive(Default)]
pub(super) struct Threads<'db> {
    /// None for a body that neither synchronizes nor meets shared state.
    table: Option<HeldLocks<'db>>,
    /// The locks that the callers of an inlined body hold.
    outer: Vec<HeldLock>,
    /// The locks that will be held after the current statement.
    next: Vec<Lock>,
    /// Each enclosing `synchronized`, with the locks that were held before it.
    monitors: Vec<(HeldLock, Vec<HeldLock>)>,
    /// Each new object that other threads cannot reach yet, with the variables that hold it.
    unpublished: Vec<(Term, Vec<LocalId>)>,
}

impl<'db> Walker<'_, 'db> {
    pub(super) fn threads_of(&mut self, body: &'db Body) -> Threads<'db> {
        let (db, class) = (self.db, self.logic.frame().class);
        let owner = self
            .logic
            .frame()
            .method
            .map(Owner::Method)
            .filter(|it| jvouch_core::body(db, *it).is_some_and(|it| std::ptr::eq(it, body)));
        let on_entry = owner.map(|it| held_on_entry(db, it)).unwrap_or_default();
        owner.filter(|_| self.is_specified).into_iter().for_each(|it| self.logic.report_task_races(it));
        let synchronizes = |it: &Stmt| {
            matches!(it.kind, StmtKind::Monitor { .. })
                || it.call().is_some_and(|it| operation(db, it.method).is_some_and(|it| it != Operation::Count))
        };
        let is_wanted = self.logic.has_shared_state() || !on_entry.is_empty() || body.has(synchronizes);
        let table = is_wanted.then(|| HeldLocks::of(db, class, body, &on_entry));
        // The activation's own locks are in the table, which knows when they are released.
        let outer =
            if self.inlined.is_empty() && owner.is_some() { Vec::new() } else { self.logic.held_locks().to_vec() };
        Threads { table, outer, ..Threads::default() }
    }

    /// Restores the locks that the caller of a body held, except those that the body may have released.
    pub(super) fn leave_body(&mut self, threads: Threads<'db>, held: Vec<HeldLock>) {
        if threads.table.is_some() {
            self.logic.hold(
                held.into_iter().filter(|it| it.kind == LockKind::Monitor || threads.outer.contains(it)).collect(),
            );
        }
    }

    fn hold(&mut self, locks: &[Lock]) {
        let own: Vec<HeldLock> = locks.iter().filter_map(|it| self.logic.lock_in_code(it)).collect();
        self.logic.hold([self.run.threads.outer.clone(), own].concat());
    }

    pub(super) fn before_statement(&mut self, stmt: &'db Stmt) {
        let Some(table) = &self.run.threads.table else { return };
        let (before, next) = (table.before(stmt), table.after(stmt));
        self.hold(&before);
        self.run.threads.next = next.clone();
        if stmt.call().is_some_and(|it| operation(self.db, it.method).is_none()) && before != next {
            self.call_helper(&before, &next, stmt.span);
        }
        let (db, class) = (self.db, self.logic.frame().class);
        // An object that a loop publishes anywhere counts as published from its start, because of later iterations.
        let is_published = |names: &mut Vec<LocalId>| {
            let mut found = false;
            let mut visit = |it: &Stmt| match &it.kind {
                StmtKind::Let(copy, Value::Operand(Expr { kind: ExprKind::Local(id), .. })) if names.contains(id) => {
                    names.push(copy.id)
                }
                _ => found |= publishes(db, class, it, names),
            };
            if matches!(stmt.kind, StmtKind::Loop(_)) {
                walk(std::slice::from_ref(stmt), &mut visit)
            } else {
                visit(stmt)
            }
            found
        };
        for (object, _) in self.run.threads.unpublished.extract_if(.., |it| is_published(&mut it.1)).collect::<Vec<_>>()
        {
            self.logic.let_out(&object);
        }
    }

    pub(super) fn after_user_call(&mut self, call: &jvouch_core::Call) {
        // A callee that releases a lock and acquires it again lets other threads run, as `wait` does.
        let (db, next) = (self.db, self.run.threads.next.clone());
        let releases = |it: &jvouch_effects::Step| summary(db, it.node).traits.contains(Traits::RELEASES);
        let keeps_lock = self.logic.has_shared_state() && next.iter().any(|it| it.kind != LockKind::Monitor);
        if keeps_lock && jvouch_effects::CallSite::of(call).steps(db, self.logic.frame().class).iter().any(releases) {
            self.hold(&next);
            self.logic.wait(None, call.span);
        }
        self.wait_for_thread(call);
        if self.logic.has_shared_state() && !call.receiver.as_ref().is_some_and(jvouch_contracts::is_this) {
            self.logic.publish_user_step(call);
        }
    }

    /// Releases the monitor of a thread during a `Thread.join` on it, as the JDK does.
    fn wait_for_thread(&mut self, call: &jvouch_core::Call) {
        let Some(table) = self.run.threads.table.as_ref().filter(|_| self.logic.has_shared_state()) else { return };
        let mut released = self.run.threads.next.clone();
        released.retain(|it| is_released_by_join(self.db, &table.locals, call, it));
        for lock in released {
            let held = self.logic.lock_in_code(&lock);
            self.logic.wait(held.as_ref(), call.span);
        }
    }

    /// Applies the releases and acquisitions of a callee that changes which locks its caller holds.
    fn call_helper(&mut self, before: &[Lock], after: &[Lock], span: Span) {
        let kept: Vec<Lock> = before.iter().filter(|it| after.contains(it)).cloned().collect();
        self.hold(&kept);
        for lock in before.iter().chain(after).filter(|it| !kept.contains(it)) {
            let Some(held) = self.logic.lock_in_code(lock) else { continue };
            if before.contains(lock) { self.logic.release(&held, span) } else { self.logic.acquire(&held, span) }
        }
        self.hold(before);
    }

    /// Tracks a new object that was assigned to `variable`: whether other threads can reach it, and which task it runs.
    pub(super) fn note_new_object(&mut self, variable: &Variable, object: &Term, new: &jvouch_core::New) {
        let is_kept = || {
            new.class != new.constructor.method.class
                || keeps_receiver(self.db, self.logic.frame().class, &new.constructor)
        };
        if self.logic.is_shared_class(new.class) && is_kept() {
            self.logic.let_out(object);
        } else if self.logic.is_shared_class(new.class) {
            self.logic.keep_private(object.clone());
            self.run.threads.unpublished.push((object.clone(), vec![variable.id]));
        }
        let function = new.constructor.arguments.iter().find(|it| !jvouch_contracts::is_immutable(&it.ty));
        if let Some(function) = function.filter(|_| {
            operation(self.db, new.constructor.method) == Some(Operation::Prepare)
                && is_in_jdk(self.db, new.class)
                && jvouch_contracts::contract(self.db, new.constructor.method).built_in
        }) {
            let function = self.logic.operand(function);
            let task = self.logic.new_task(&function);
            self.logic.name_task(object, task);
        }
    }

    pub(super) fn monitor(&mut self, lock: &Expr, body: &'db Block, span: Span) {
        let is_client = !matches!(lock.kind, ExprKind::This(_) | ExprKind::ClassLiteral(_) | ExprKind::Field { .. });
        if is_client {
            self.logic.note_monitor_type(&lock.ty);
        }
        if !self.logic.has_shared_state() {
            return self.block(body);
        }
        let object = self.logic.operand(lock);
        let is_fixed = self.run.threads.table.as_ref().is_some_and(|it| it.locals.is_fixed(self.db, lock));
        let object = if is_fixed { self.lock_object(lock).unwrap_or(object) } else { self.logic.pin("lock", &object) };
        if is_client {
            self.logic.note_monitored(object.clone());
        }
        let (held, outer) = (HeldLock { object, kind: LockKind::Monitor }, self.logic.held_locks().to_vec());
        self.logic.acquire(&held, lock.span);
        let (index, end) = (self.run.threads.monitors.len(), Span { start: span.end.saturating_sub(1), ..span });
        self.run.threads.monitors.push((held, outer));
        self.run.enclosing.push(Enclosing::Monitor(index, self.logic.handler_depth()));
        let finish = |this: &mut Self| {
            this.run.enclosing.pop();
            this.leave_monitor(index, end);
        };
        guarded(
            self,
            Vec::new(),
            |this| this.block(body),
            finish,
            |this, caught, _| {
                this.leave_monitor(index, end);
                this.logic.rethrow(caught);
            },
        );
        self.run.threads.monitors.pop();
    }

    /// The lock's term as the table of held locks gives it, so that reacquiring a lock is recognized as reentrant.
    fn lock_object(&mut self, lock: &Expr) -> Option<Term> {
        let path = self.run.threads.table.as_ref()?.locals.path(self.db, lock)?;
        Some(self.logic.lock_in_code(&Lock { path, kind: LockKind::Monitor })?.object)
    }

    pub(super) fn leave_monitor(&mut self, index: usize, span: Span) {
        let (lock, outer) = self.run.threads.monitors[index].clone();
        // A lock that the block itself has released is not held again.
        let kept = outer.into_iter().filter(|it| it.kind == LockKind::Monitor || self.logic.held_locks().contains(it));
        self.logic.hold(kept.collect());
        self.logic.release(&lock, span);
    }

    /// Translates a JDK call, together with its effects on locks and tasks.
    pub(super) fn library_call(
        &mut self,
        mut invocation: Invocation<'_>,
        run: impl FnOnce(&mut Self, Invocation<'_>) -> Term,
    ) -> Term {
        let (db, call, span) = (self.db, invocation.call, invocation.call.span);
        let Some(table) = &self.run.threads.table else { return run(self, invocation) };
        let (done, locals) = (operation(db, call.method), &table.locals);
        let step = self.logic.start_library_step(&invocation, &|it| jvouch_threads::may_be_concurrent(db, locals, it));
        let is_of_lock =
            matches!(done, Some(Operation::Acquire | Operation::Release | Operation::Wait | Operation::Notify));
        let lock =
            is_of_lock.then(|| lock_of_call(db, locals, call)).flatten().and_then(|it| self.logic.lock_in_code(&it));
        let mut forked = None;
        match (done, &lock) {
            (Some(Operation::Acquire), Some(lock)) => self.logic.acquire(lock, span),
            (Some(Operation::Release), _) => self.unlock(lock.as_ref(), span),
            (Some(Operation::Wait | Operation::Notify), _) => {
                self.logic.require_lock(lock.as_ref(), span);
                (done == Some(Operation::Wait)).then(|| self.logic.wait(lock.as_ref(), span));
            }
            (Some(Operation::Fork), _) => forked = self.run_task(&mut invocation),
            _ => {}
        }
        self.wait_for_thread(call);
        let result = run(self, invocation.clone());
        step.into_iter().for_each(|it| self.logic.finish_library_step(it, &invocation));
        let gives = !method(db, call.method).result.is_void();
        forked.filter(|_| gives).into_iter().for_each(|it| self.logic.name_task(&result, it));
        let joined = invocation
            .receiver
            .as_ref()
            .and_then(|it| self.logic.task_in(it))
            .filter(|_| done == Some(Operation::Join));
        joined.cloned().into_iter().for_each(|it| self.logic.join(&it, gives.then_some(&result), span));
        result
    }

    fn unlock(&mut self, lock: Option<&HeldLock>, span: Span) {
        self.logic.require_lock(lock, span);
        let (before, next) = (self.logic.held_locks().to_vec(), self.run.threads.next.clone());
        let is_own = lock.is_some_and(|lock| before[self.run.threads.outer.len().min(before.len())..].contains(lock));
        // The lock may be one that a caller acquired, so the callers' explicit locks no longer count as held.
        self.run.threads.outer.retain(|it| is_own || it.kind == LockKind::Monitor);
        self.hold(&next);
        let released: Vec<HeldLock> = before.into_iter().filter(|it| !self.logic.held_locks().contains(it)).collect();
        released.iter().for_each(|it| self.logic.release(it, span));
    }

    /// Inlines the lambda that the call forks, if this body joins it and the lambda does not synchronize.
    fn run_task(&mut self, invocation: &mut Invocation<'_>) -> Option<Task> {
        let (db, call, owner) = (self.db, invocation.call, Owner::Method(self.logic.frame().method?));
        let runs_jdk = |known| implementations(db, call.method, known).iter().all(|it| is_in_jdk(db, it.1.class));
        let task = match invocation.arguments.first() {
            Some(function) if call.dispatch.is_none_or(runs_jdk) => self.logic.new_task(function),
            Some(_) => return None,
            None => self.logic.task_in(invocation.receiver.as_ref()?)?.clone(),
        };
        let closure = self.logic.closure_in(&task.function)?.clone();
        let (lambda, traits) = (closure.lambda, summary(db, Node::Lambda(owner, closure.span)).traits);
        let locals = &self.run.threads.table.as_ref()?.locals;
        let is_step = |it: &Stmt| {
            it.call().is_some_and(|it| {
                it.operands().into_iter().any(|it| {
                    !jvouch_contracts::is_immutable(&it.ty) && jvouch_threads::may_be_concurrent(db, locals, it)
                })
            })
        };
        let is_simple = lambda.body.parameters.is_empty()
            && is_plain(&lambda.body)
            && !traits.contains(Traits::SYNCHRONIZES)
            && !lambda.body.has(is_step);
        if !is_simple || self.logic.must_end() || !is_joined_once(db, owner, call) {
            return None;
        }
        fork(self, invocation, &task, closure, |this, result, end| this.body(&lambda.body, Some((result, end))));
        if let Some(latch) = jvouch_threads::last_signal(db, lambda).and_then(|it| it.receiver.as_ref()) {
            let is_opened_by_it = self
                .run
                .threads
                .table
                .as_ref()
                .is_some_and(|it| jvouch_threads::opens_latch(db, owner, &it.locals, lambda));
            let latch = self.logic.operand(latch);
            is_opened_by_it.then(|| self.logic.name_task(&latch, task.clone()));
        }
        Some(task)
    }
}
