//! The calls that may start a thread or wait for one, themselves or in a callee.

use jvouch_contracts::*;
use jvouch_core::{Body, Call, Operands, Stmt, StmtKind, walk};
use jvouch_semantics::model::{ClassId, MethodId};
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{Db, body_owner, field, method, overridden_methods, owners, uses};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::aliases::targets;
use crate::index::{all_members, is_constructing_object};
use crate::locks::{Lock, LockKind};
use crate::paths::{Locals, Root};
use crate::shipped::Fact;

const THREAD: &str = "java/lang/Thread";

/// The members that call a method which passes `is_it`, directly or transitively.
fn reaching(db: &dyn Db, is_it: &dyn Fn(MethodId) -> bool) -> FxHashSet<Owner> {
    let calls = |it: &Owner| uses(db, body_owner(db, *it)).calls.iter().any(|it| is_it(*it));
    let (mut pending, mut found) = (all_members(db).filter(calls).collect::<Vec<_>>(), FxHashSet::default());
    while let Some(owner) = pending.pop() {
        if let (true, Owner::Method(id)) = (found.insert(owner), owner) {
            let named = overridden_methods(db, id).iter().chain([&id]);
            pending.extend(named.filter_map(|it| callers_by_method(db).get(it)).flatten());
            // A constructor may call that of its superclass without naming it.
            let below = method(db, id).is_constructor().then(|| descendants(db, id.class)).into_iter().flatten();
            let members = below.flat_map(|it| owners(db, *it)).map(|it| it.owner);
            pending.extend(members.filter(|it| is_constructing_object(db, *it)));
        }
    }
    found
}

/// The members that mention each method. It reads no bodies, because nearly all of a large build may lead to a call of
/// interest.
#[salsa::tracked]
fn callers_by_method(db: &dyn Db) -> FxHashMap<MethodId, Vec<Owner>> {
    let mut callers = FxHashMap::<MethodId, Vec<Owner>>::default();
    for owner in all_members(db) {
        uses(db, body_owner(db, owner)).calls.iter().for_each(|it| callers.entry(*it).or_default().push(owner));
    }
    callers
}

fn starts(db: &dyn Db, id: MethodId) -> bool {
    match operation(db, id) {
        Some(Operation::Prepare) => !method(db, id).is_constructor(),
        Some(done) => done == Operation::Fork,
        None => !Fact::Starts.about_method(db, id).is_empty(),
    }
}

#[salsa::tracked]
pub(crate) fn starters(db: &dyn Db) -> FxHashSet<Owner> {
    reaching(db, &|it| starts(db, it))
}

/// Whether the object under construction may have reached another thread before the statement runs.
pub(crate) fn is_after_start(db: &dyn Db, owner: Owner, body: &Body, stmt: &Stmt) -> bool {
    let initializers =
        || owners(db, owner.class()).iter().map(|it| it.owner).filter(|it| !matches!(it, Owner::Method(_)));
    let is_starter = |it: Owner| is_constructing_object(db, it) && starters(db).contains(&it);
    let may_start = |it: &Stmt| match it.call() {
        Some(call) if starts(db, call.method) && is_in_jdk(db, call.method.class) => true,
        Some(call) => {
            let is_given = matches!(it.kind, StmtKind::Delegate(_))
                || call.operands().into_iter().any(|it| is_this(it) || crate::forks::is_task(db, &it.ty));
            is_given
                && targets(db, call).into_iter().any(|it| starts(db, it) || starters(db).contains(&Owner::Method(it)))
        }
        None => matches!(it.kind, StmtKind::InstanceInitializers) && initializers().any(is_starter),
    };
    if starters(db).is_empty() {
        return false;
    }
    let (mut has_started, mut found) = (false, false);
    if !matches!(owner, Owner::Method(_)) {
        has_started = initializers().take_while(|it| *it != owner).any(is_starter);
    }
    walk(&body.block, &mut |it| {
        // In a later iteration, every statement of the loop has already run.
        if let StmtKind::Loop(repeated) = &it.kind {
            walk(&repeated.body, &mut |it| has_started |= may_start(it));
        }
        found |= has_started && std::ptr::eq(it, stmt);
        has_started |= may_start(it);
    });
    found
}

/// Whether it is a blocking method of `Thread`, such as `join`. These wait on the thread's monitor.
fn waits_for_thread(db: &dyn Db, id: MethodId) -> bool {
    id.class.0 == THREAD && !method(db, id).is_static() && !method(db, id).throws.is_empty()
}

#[salsa::tracked]
fn waiters(db: &dyn Db) -> FxHashSet<Owner> {
    reaching(db, &|it| waits_for_thread(db, it))
}

/// Whether the lock may be the monitor of a thread that the call waits for.
pub fn is_released_by_join(db: &dyn Db, locals: &Locals<'_>, call: &Call, lock: &Lock) -> bool {
    let is_thread = |it: ClassId| extends(db, it, ClassId::named(THREAD));
    let may_be_thread = || match (lock.path.fields.last(), lock.path.root) {
        (Some(id), _) => class_of(db, &field(db, *id).ty).is_some_and(is_thread),
        (None, Root::This(class)) => own_subtypes(db, class).any(is_thread),
        _ => call
            .operands()
            .into_iter()
            .any(|it| class_of(db, &it.ty).is_some_and(is_thread) && locals.path(db, it).as_ref() == Some(&lock.path)),
    };
    let waits = |it: MethodId| waits_for_thread(db, it) || waiters(db).contains(&Owner::Method(it));
    lock.kind == LockKind::Monitor && may_be_thread() && targets(db, call).into_iter().any(waits)
}
