//! Summarises the user's helper methods that take a lock for their caller, or run its function under a lock.

use jvouch_contracts::is_source;
use jvouch_core::{Body, Call, Operands, Stmt, walk, walk_deep};
use jvouch_semantics::model::MethodId;
use jvouch_semantics::tree::{ExprKind, Owner, Part};
use jvouch_semantics::{Db, MethodKey, method};

use crate::held::HeldLocks;
use crate::index::{file_of, locks_itself};
use crate::locks::Lock;
use crate::paths::{Locals, Root, uncast};

/// What a helper does with locks. Their paths are in terms of the helper's own receiver and parameters.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Service {
    /// The locks that it takes, and still holds when it returns.
    pub taken: Vec<Lock>,
    /// The parameters that it only calls, each with the locks that all those calls hold.
    pub applied: Vec<(usize, Vec<Lock>)>,
}

/// Returns `None` if the method neither keeps a lock for its caller nor runs a parameter under one.
pub(crate) fn service(db: &dyn Db, id: MethodId) -> Option<&Service> {
    let may_lock = is_source(db, id.class) && file_of(db, id.class).is_some_and(|it| locks_itself(db, it));
    may_lock.then(|| service_query(db, id.key(db)).as_ref()).flatten()
}

#[salsa::tracked(cycle_result = no_service)]
fn service_query(db: &dyn Db, key: MethodKey) -> Option<Service> {
    let id = key.id(db);
    let body = jvouch_core::body(db, Owner::Method(id)).filter(|_| !method(db, id).is_constructor())?;
    let held = HeldLocks::of(db, id.class, body, &[]);
    let applied = (0..body.parameters.len()).filter_map(|at| Some((at, locks_at_calls(db, body, &held, at)?)));
    Some(Service { taken: held.at_exit(), applied: applied.collect() }).filter(|it| *it != Service::default())
}

fn no_service(_: &dyn Db, _: salsa::Id, _: MethodKey) -> Option<Service> {
    None
}

fn locks_at_calls(db: &dyn Db, body: &Body, held: &HeldLocks<'_>, position: usize) -> Option<Vec<Lock>> {
    let parameter = &body.parameters[position];
    crate::forks::is_function(db, &parameter.ty).then_some(())?;
    let name = ExprKind::Local(parameter.id);
    let is_call =
        |stmt: &Stmt| stmt.call().and_then(|it| it.receiver.as_ref()).is_some_and(|it| uncast(it).kind == name);
    let (mut mentions, mut calls) = (0, Vec::new());
    walk_deep(&body.block, &mut |stmt| {
        let is_named = stmt.operands().into_iter().any(|it| Part::Expr(it).has_expr(&mut |it| it.kind == name));
        mentions += usize::from(is_named && !matches!(stmt.kind, jvouch_core::StmtKind::Check(_)));
    });
    walk(&body.block, &mut |stmt| calls.extend(is_call(stmt).then(|| held.before(stmt))));
    let is_only_called = mentions == calls.len();
    let common = calls.into_iter().reduce(|all, it| all.into_iter().filter(|lock| it.contains(lock)).collect())?;
    (!common.is_empty()).then(|| if is_only_called { common } else { vec![Lock::nameless(common[0].kind)] })
}

/// The callee's lock, as the caller names it.
pub(crate) fn lock_at_call(db: &dyn Db, locals: &Locals<'_>, call: &Call, lock: &Lock) -> Lock {
    let operand = match lock.path.root {
        Root::Statics | Root::Class(_) => return lock.clone(),
        Root::This(class) if class == call.method.class => call.receiver.as_ref(),
        Root::Local(id) => {
            let parameters = jvouch_core::body(db, Owner::Method(call.method)).map_or(&[][..], |it| &it.parameters);
            parameters.iter().position(|it| it.id == id).and_then(|at| call.arguments.get(at))
        }
        _ => None,
    };
    // An overrider need not take the same lock.
    let overriders = call.dispatch.into_iter().flat_map(|it| jvouch_contracts::implementations(db, call.method, it));
    let is_exact = overriders.into_iter().all(|it| it.1 == call.method);
    let path = operand.filter(|_| is_exact).and_then(|it| locals.path(db, it));
    path.map_or(Lock::nameless(lock.kind), |it| Lock { path: it.then(&lock.path.fields), kind: lock.kind })
}
