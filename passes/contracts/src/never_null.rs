//! Local collections and maps that are seen never to be given null.

use jvouch_semantics::model::Type;
use jvouch_semantics::tree::*;
use jvouch_semantics::{Db, method};

use crate::uses::lets_entries_out;
use crate::{contract, is_kind_of_container, viewed_type};

/// Those that take code, and store none of the nulls that it may give.
const STORE_NO_NULL: [&str; 8] =
    ["computeIfAbsent", "computeIfPresent", "compute", "merge", "removeIf", "sort", "forEach", "getOrDefault"];

fn is_object(value: &Expr) -> bool {
    use ExprKind::*;
    matches!(
        value.kind,
        Constant(_)
            | Concat(_)
            | New(_)
            | NewArray { .. }
            | ArrayLiteral(_)
            | This(_)
            | Convert { conversion: Conversion::Box, .. }
    )
}

/// The locals that start as empty containers of the JDK, and whose elements or values each use keeps non-null, with the
/// loop variables that hold their entries.
pub fn null_free_containers(db: &dyn Db, block: &Block) -> Vec<LocalId> {
    let mut locals = Vec::new();
    block.walk(&mut |part| {
        if let Part::Stmt(Stmt { kind: StmtKind::Local(variable, Some(value)), .. }) = part
            && is_empty_container(db, value)
        {
            locals.push(variable.id);
        }
        true
    });
    locals.retain(|it| is_never_given_null(db, block, *it));
    let entries = entries_of(db, block, &locals);
    [locals, entries].concat()
}

/// The variables of the loops that walk the entries of one of the maps and leave it alone. A removed entry may be blank.
fn entries_of(db: &dyn Db, block: &Block, maps: &[LocalId]) -> Vec<LocalId> {
    let mut entries = Vec::new();
    block.walk(&mut |part| {
        if let Part::Stmt(Stmt { kind: StmtKind::Loop(it), .. }) = part
            && let LoopKind::ForEach(each) = &it.kind
            && let Some(map) = local_called(db, &each.source, "entrySet").filter(|it| maps.contains(it))
        {
            let changes_map = |expr: &Expr| {
                matches!(&expr.kind, ExprKind::Call(call) if !contract(db, call.method).is_pure
                    && call.receiver.as_ref().is_some_and(|it| it.kind == ExprKind::Local(map)))
            };
            entries.extend((!Part::Stmt(&it.body).has_expr(&mut |it| changes_map(it))).then_some(each.variable.id));
        }
        true
    });
    entries
}

/// The receiver, if the expression calls a method of this name on a local.
pub fn local_called(db: &dyn Db, expr: &Expr, name: &str) -> Option<LocalId> {
    let ExprKind::Call(call) = &expr.kind else { return None };
    let ExprKind::Local(local) = call.receiver.as_ref()?.kind else { return None };
    (method(db, call.method).name == name).then_some(local)
}

fn is_empty_container(db: &dyn Db, value: &Expr) -> bool {
    let ExprKind::New(new) = &value.kind else { return false };
    new.anonymous.is_none()
        && contract(db, new.constructor).built_in
        && new.arguments.iter().all(|it| it.ty.is_primitive())
        && is_kind_of_container(db, new.constructor.class)
}

fn is_never_given_null(db: &dyn Db, block: &Block, local: LocalId) -> bool {
    let is_it = |expr: &Expr| expr.kind == ExprKind::Local(local);
    let (mut uses, mut harmless) = (0, 0);
    block.walk(&mut |part| {
        match part {
            Part::Stmt(Stmt { kind: StmtKind::Loop(it), .. }) => {
                harmless +=
                    usize::from(matches!(&it.kind, LoopKind::ForEach(each) if only_walks(db, each, &it.body, local)));
            }
            Part::Stmt(Stmt { kind: StmtKind::Return(Some(value)), .. }) => harmless += usize::from(is_it(value)),
            // A local class or a lambda may capture it.
            Part::Stmt(Stmt { kind: StmtKind::LocalClass(_), .. }) => uses += 1,
            Part::Expr(Expr { kind: ExprKind::New(new), .. }) => uses += usize::from(new.anonymous.is_some()),
            Part::Expr(Expr { kind: ExprKind::Lambda(_), .. }) => {
                uses += usize::from(part.has_expr(&mut |it| is_it(it)))
            }
            Part::Expr(Expr { kind: ExprKind::Call(call), .. }) => {
                harmless += usize::from(call.receiver.as_ref().is_some_and(is_it) && keeps_non_null(db, call));
            }
            Part::Expr(expr) => uses += usize::from(is_it(expr)),
            Part::Stmt(_) => {}
        }
        true
    });
    uses == harmless
}

/// Whether the loop goes through the local or a view of it.
fn only_walks(db: &dyn Db, each: &ForEach, body: &Stmt, local: LocalId) -> bool {
    let is_it = |expr: &Expr| expr.kind == ExprKind::Local(local);
    let ExprKind::Call(view) = &each.source.kind else { return is_it(&each.source) };
    viewed_type(db, view.method).is_some()
        && view.receiver.as_ref().is_some_and(is_it)
        && !lets_entries_out(db, each, body)
}

fn keeps_non_null(db: &dyn Db, call: &Call) -> bool {
    let (declared, called) = (method(db, call.method), contract(db, call.method));
    let gives_access =
        declared.result.class_id().is_some_and(|it| !crate::is_immutable(&declared.result) && it.0 != crate::OBJECT);
    let stored = declared.parameters.iter().rposition(|it| matches!(it.ty, Type::Variable(_)));
    let takes_only_elements =
        declared.parameters.iter().all(|it| it.ty.class_id().is_none_or(|it| it.0 == crate::OBJECT));
    called.built_in
        && !gives_access
        && (called.is_pure
            || STORE_NO_NULL.contains(&&*declared.name)
            || takes_only_elements && stored.is_none_or(|it| is_object(&call.arguments[it])))
}
