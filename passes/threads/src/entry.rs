//! The locks that are held on entry to a member and to each of its lambdas.

use jvouch_contracts::*;
use jvouch_core::{Body, Call, Operands, Stmt, StmtKind, Value, walk, walk_deep};
use jvouch_semantics::model::{ClassId, Flags, MethodId};
use jvouch_semantics::tree::{Callable, ClauseKind, Expr, ExprKind, LocalId, Owner, Part};
use jvouch_semantics::{Db, File, method, overridden_methods};
use rustc_hash::FxHashMap;

use crate::forks::{forks_in, is_function};
use crate::held::HeldLocks;
use crate::helpers::{lock_at_call, service};
use crate::index::{file_of, may_lock, members_in};
use crate::locks::{Lock, LockKind, lock_in};
use crate::paths::{Locals, Root};

/// The locks held on entry, or `None` for a method that runs only while its receiver is being constructed.
type Entry = Option<Vec<Lock>>;

pub(crate) fn is_guarded_by(annotation: &ClassId) -> bool {
    annotation.0.rsplit(['/', '$']).next() == Some("GuardedBy")
}

/// The locks that the member's precondition requires and, if all its callers are known, the locks that they all hold.
pub fn held_on_entry(db: &dyn Db, owner: Owner) -> Vec<Lock> {
    let Owner::Method(id) = owner else { return Vec::new() };
    [required(db, id), entry_of(db, id).unwrap_or_default()].concat()
}

/// The locks held on entry only because every call in this build holds them.
pub(crate) fn held_by_callers(db: &dyn Db, id: MethodId) -> Vec<Lock> {
    entry_of(db, id).unwrap_or_default()
}

/// Returns false only if no statement of the member runs under a lock.
pub(crate) fn may_hold_lock(db: &dyn Db, owner: Owner) -> bool {
    takes_lock(db, owner) || !held_on_entry(db, owner).is_empty()
}

fn takes_lock(db: &dyn Db, owner: Owner) -> bool {
    #[salsa::tracked(returns(copy))]
    fn takes_lock_query(db: &dyn Db, key: jvouch_semantics::OwnerKey) -> bool {
        let takes =
            |it: &Call| operation(db, it.method) == Some(Operation::Acquire) || service(db, it.method).is_some();
        let mut found = false;
        let mut visit =
            |it: &Stmt| found = found || matches!(it.kind, StmtKind::Monitor { .. }) || it.call().is_some_and(takes);
        jvouch_core::body(db, key.id(db)).into_iter().for_each(|it| walk_deep(&it.block, &mut visit));
        found
    }
    takes_lock_query(db, owner.key(db))
}

pub(crate) fn is_part_of_construction(db: &dyn Db, owner: Owner) -> bool {
    matches!(owner, Owner::Method(id) if entry_of(db, id).is_none())
}

fn entry_of(db: &dyn Db, id: MethodId) -> Entry {
    let file = file_of(db, id.class).filter(|it| has_known_callers(db, id) && may_lock(db, *it));
    file.and_then(|it| entries(db, it).get(&id).cloned()).unwrap_or(Some(Vec::new()))
}

fn has_known_callers(db: &dyn Db, id: MethodId) -> bool {
    let declared = method(db, id);
    let is_marked = || declared.annotations.iter().any(is_guarded_by) && overridden_methods(db, id).is_empty();
    !declared.is_constructor() && (declared.flags.contains(Flags::PRIVATE) || is_marked())
}

fn required(db: &dyn Db, id: MethodId) -> Vec<Lock> {
    let mut admitting = contract(db, id).cases.iter().filter(|it| it.admits);
    let (Some(only), None) = (admitting.next(), admitting.next()) else { return Vec::new() };
    let tested = |condition: &Expr| {
        let ExprKind::Call(call) = &condition.kind else { return None };
        (operation(db, call.method) == Some(Operation::Test)).then_some(())?;
        match (&call.receiver, call.arguments.first()) {
            (_, Some(object)) => Some(Lock { path: Locals::default().path(db, object)?, kind: LockKind::Monitor }),
            (lock, _) => lock_in(db, &Locals::default(), lock.as_ref()?, true),
        }
    };
    only.requires().flat_map(conjuncts).filter_map(tested).collect()
}

/// The entry locks of the file's methods whose callers are all known, computed as a greatest fixpoint over the calls.
#[salsa::tracked]
fn entries(db: &dyn Db, file: File) -> FxHashMap<MethodId, Entry> {
    let is_known = |it: Owner| if let Owner::Method(id) = it { has_known_callers(db, id).then_some(id) } else { None };
    let known: Vec<MethodId> = members_in(db, file).filter_map(is_known).collect();
    let mut callers: Vec<Owner> = members_in(db, file).collect();
    let visible = known.iter().filter(|it| !method(db, **it).flags.contains(Flags::PRIVATE));
    callers.extend(visible.flat_map(|it| jvouch_escape::callers_of(db, *it)));
    let mut entries: FxHashMap<MethodId, Entry> = known.iter().map(|it| (*it, None)).collect();
    for round in 0.. {
        let before = entries.clone();
        callers.iter().for_each(|it| meet_at_calls(db, *it, &before, &mut entries));
        if round == 0 {
            // A method that this build never calls may be called from outside, so only its `@GuardedBy` counts.
            let called = |id: &MethodId| jvouch_escape::callers_of(db, *id).any(|it| it != Owner::Method(*id));
            known.iter().filter(|it| !called(it)).for_each(|it| _ = entries.insert(*it, Some(promised(db, *it))));
        }
        if entries == before {
            break;
        }
    }
    entries
}

/// What `@GuardedBy` on a method asks of its callers.
fn promised(db: &dyn Db, id: MethodId) -> Vec<Lock> {
    let declared = method(db, id);
    let anchor = declared.anchor.filter(|_| declared.annotations.iter().any(is_guarded_by));
    anchor.and_then(|it| crate::guards::annotated_lock(db, id.class, it, Root::This(id.class))).into_iter().collect()
}

fn meet_at_calls(
    db: &dyn Db,
    caller: Owner,
    before: &FxHashMap<MethodId, Entry>,
    entries: &mut FxHashMap<MethodId, Entry>,
) {
    let Some(body) = jvouch_core::body(db, caller) else { return };
    let (own, builds) = match caller {
        Owner::Method(id) => match before.get(&id) {
            Some(None) => (Vec::new(), true),
            entry => (
                [required(db, id), entry.cloned().flatten().unwrap_or_default()].concat(),
                method(db, id).is_constructor(),
            ),
        },
        _ => (Vec::new(), true),
    };
    let (held, mut at_once) = (locks_of(db, caller, body, &own), Vec::new());
    walk(&body.block, &mut |stmt| at_once.push(std::ptr::from_ref(stmt)));
    walk_deep(&body.block, &mut |stmt| {
        let Some((call, entry)) = stmt.call().and_then(|it| Some((it, entries.get_mut(&it.method)?))) else { return };
        let receiver = call.receiver.as_ref().and_then(|it| held.locals.path(db, it));
        let is_own = call.receiver.as_ref().is_some_and(is_this) && at_once.contains(&std::ptr::from_ref(stmt));
        if builds && is_own && !crate::starters::is_after_start(db, caller, body, stmt) {
            return;
        }
        let rebased = |lock: Lock| {
            Some(Lock { path: lock.path.seen_from(receiver.as_ref(), Root::This(call.method.class))?, ..lock })
        };
        let here: Vec<Lock> = held.before(stmt).into_iter().filter_map(rebased).collect();
        entry.get_or_insert_with(|| here.clone()).retain(|it| here.contains(it));
    });
}

/// The locks held at each statement of a member, lambdas included. A lambda holds the locks of the call that runs it.
pub(crate) fn locks_of<'db>(db: &'db dyn Db, owner: Owner, body: &'db Body, on_entry: &[Lock]) -> HeldLocks<'db> {
    let (mut held, forks) = (HeldLocks::of(db, owner.class(), body, on_entry), forks_in(db, owner, body));
    walk_deep(&body.block, &mut |stmt: &'db Stmt| {
        let StmtKind::Let(variable, Value::Lambda(lambda)) = &stmt.kind else { return };
        let is_task = forks.iter().any(|it| it.runs(lambda));
        let around = if is_task { None } else { locks_at_run(db, &held, body, variable.id) };
        held.enter(&lambda.body, &around.unwrap_or_default());
    });
    held
}

/// The locks under which the function or the stream in the variable is run.
fn locks_at_run<'db>(db: &dyn Db, held: &HeldLocks<'_>, body: &'db Body, id: LocalId) -> Option<Vec<Lock>> {
    let is_it = |it: &Expr| held.locals.value(it).is_some_and(|it| it.0 == id);
    let mut takers: Vec<&'db Stmt> = Vec::new();
    walk_deep(&body.block, &mut |stmt| {
        let takes = match &stmt.kind {
            StmtKind::Check(_) => false,
            StmtKind::Let(copy, Value::Operand(value)) if is_it(value) => !held.locals.sources(copy.id).1.is_empty(),
            _ => stmt.operands().into_iter().any(|it| Part::Expr(it).has_expr(&mut |it| is_it(it))),
        };
        takers.extend((takes || crate::publication::is_captured(db, stmt, &[id])).then_some(stmt));
    });
    // A function with more than one use may also run elsewhere, without these locks.
    let [stmt] = takers[..] else { return None };
    let call = stmt.call().filter(|it| it.operands().into_iter().any(is_it))?;
    let position = call.arguments.iter().position(is_it);
    if let Some((_, inner)) =
        service(db, call.method).and_then(|it| it.applied.iter().find(|it| Some(it.0) == position))
    {
        let inner = inner.iter().map(|it| lock_at_call(db, &held.locals, call, it));
        return Some(held.before(stmt).into_iter().chain(inner).collect());
    }
    if position.is_none() && jvouch_contracts::is_function_method(db, call.method) {
        return Some(held.before(stmt));
    }
    let (called, declared) = (contract(db, call.method), method(db, call.method));
    // A function that is passed as an element is stored, not called.
    let is_called = position.is_none_or(|at| declared.parameters.get(at).is_some_and(|it| is_function(db, &it.ty)));
    (called.built_in && is_called && operation(db, call.method).is_none()).then_some(())?;
    let is_lazy = declared.result.class_id().is_some_and(|it| jvouch_contracts::element_test(db, it).is_some())
        || is_function(db, &declared.result);
    let is_later = |it: &ClauseKind| matches!(it, ClauseKind::Calls(items) if items.contains(&Callable::Later));
    let keeps = called.cases.iter().flat_map(|it| it.kinds()).any(is_later);
    match &stmt.kind {
        StmtKind::Let(result, _) if is_lazy => locks_at_run(db, held, body, result.id),
        _ => (!keeps || position.is_none() && !declared.is_constructor()).then(|| held.before(stmt)),
    }
}
