//! What a method's code holds.

use jvouch_contracts::code_of;
use jvouch_semantics::Db;
use jvouch_semantics::model::{MethodId, Span};
use jvouch_semantics::tree::{ExprKind, LoopKind, Owner, Part, StmtKind, Variable};
use rustc_hash::FxHashSet;

/// What `pick` finds, in the order of the text.
pub(crate) fn found_in<'db, T>(db: &'db dyn Db, id: MethodId, pick: impl Fn(Part<'db>) -> Option<T>) -> Vec<T> {
    let mut found = Vec::new();
    if let Some(code) = code_of(db, Owner::Method(id)) {
        code.block.walk(&mut |part| {
            found.extend(pick(part));
            true
        });
    }
    found
}

pub(crate) fn callees(db: &dyn Db, id: MethodId) -> Vec<MethodId> {
    found_in(db, id, |part| match part {
        Part::Expr(expr) if let ExprKind::Call(call) = &expr.kind => Some(call.method),
        Part::Expr(expr) if let ExprKind::New(new) = &expr.kind => Some(new.constructor),
        _ => None,
    })
}

/// These methods, and all that they lead to, each once.
pub(crate) fn reachable(db: &dyn Db, mut pending: Vec<MethodId>) -> impl Iterator<Item = MethodId> {
    let mut seen = FxHashSet::default();
    std::iter::from_fn(move || {
        let id = std::iter::from_fn(|| pending.pop()).find(|id| seen.insert(*id))?;
        pending.extend(callees(db, id));
        Some(id)
    })
}

/// A loop is known by its place in this list, which no inserted clause changes.
pub(crate) fn loops(db: &dyn Db, id: MethodId) -> Vec<Span> {
    found_in(db, id, |part| match part {
        Part::Stmt(stmt) if let StmtKind::Loop(_) = stmt.kind => Some(stmt.span),
        _ => None,
    })
}

/// Without the parameters.
pub(crate) fn variables(db: &dyn Db, id: MethodId) -> Vec<&Variable> {
    found_in(db, id, |part| match part {
        Part::Stmt(stmt) => match &stmt.kind {
            StmtKind::Local(variable, _) => Some(&**variable),
            StmtKind::Loop(it) if let LoopKind::ForEach(each) = &it.kind => Some(&each.variable),
            _ => None,
        },
        Part::Expr(_) => None,
    })
}
