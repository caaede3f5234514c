//! What a method's core holds.

use jvouch_core::{Body, Operands, Stmt, StmtKind, walk, walk_deep};
use jvouch_semantics::Db;
use jvouch_semantics::model::{MethodId, Span};
use jvouch_semantics::tree::{Expr, Owner, Part};
use rustc_hash::FxHashSet;

pub(crate) fn body_of(db: &dyn Db, id: MethodId) -> Option<&Body> {
    jvouch_core::body(db, Owner::Method(id))
}

/// The method's statements, including those of its lambdas.
pub(crate) fn statements(db: &dyn Db, id: MethodId) -> Vec<&Stmt> {
    let mut all = Vec::new();
    body_of(db, id).into_iter().for_each(|body| walk_deep(&body.block, &mut |stmt| all.push(stmt)));
    all
}

/// An expression and all those inside it.
pub(crate) fn parts(expr: &Expr) -> Vec<&Expr> {
    let mut all = Vec::new();
    Part::Expr(expr).has_expr(&mut |part| {
        all.push(part);
        false
    });
    all
}

/// The operands, and all their parts.
pub(crate) fn expressions(db: &dyn Db, id: MethodId) -> impl Iterator<Item = &Expr> {
    statements(db, id).into_iter().flat_map(Operands::operands).flat_map(parts)
}

pub(crate) fn callees(db: &dyn Db, id: MethodId) -> Vec<MethodId> {
    statements(db, id).into_iter().filter_map(|stmt| Some(stmt.call()?.method)).collect()
}

/// These methods, and all that they lead to.
pub(crate) fn reachable(db: &dyn Db, mut pending: Vec<MethodId>) -> FxHashSet<MethodId> {
    let mut seen = FxHashSet::default();
    while let Some(id) = pending.pop() {
        if seen.insert(id) {
            pending.extend(callees(db, id));
        }
    }
    seen
}

/// The method's loops. A loop is identified by its index in this list, which inserting a clause does not change.
pub(crate) fn loops(db: &dyn Db, id: MethodId) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut note = |stmt: &Stmt| spans.extend(matches!(stmt.kind, StmtKind::Loop(_)).then_some(stmt.span));
    body_of(db, id).into_iter().for_each(|body| walk(&body.block, &mut note));
    spans
}
