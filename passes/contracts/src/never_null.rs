//! Local collections and maps that are seen never to be given null.

use jvouch_semantics::model::Type;
use jvouch_semantics::tree::*;
use jvouch_semantics::{Db, method};

use crate::{contract, is_container, lineage, viewed_type};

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

/// Whether the local starts as an empty container of the JDK, and each use keeps its elements or values non-null.
pub fn never_holds_null(db: &dyn Db, block: &Block, local: LocalId) -> bool {
    let is_it = |expr: &Expr| expr.kind == ExprKind::Local(local);
    let is_view = |expr: &Expr| matches!(&expr.kind, ExprKind::Call(call) if viewed_type(db, call.method).is_some() && call.receiver.as_ref().is_some_and(is_it));
    let (mut starts_empty, mut uses, mut harmless) = (false, 0, 0);
    block.walk(&mut |part| {
        match part {
            Part::Stmt(Stmt {
                kind: StmtKind::Local(variable, Some(Expr { kind: ExprKind::New(new), .. })), ..
            }) if variable.id == local => {
                let is_of_jdk = new.anonymous.is_none() && contract(db, new.constructor).built_in;
                starts_empty = is_of_jdk
                    && new.arguments.iter().all(|it| it.ty.is_primitive())
                    && lineage(db, new.constructor.class).iter().any(|it| is_container(*it));
            }
            Part::Stmt(Stmt { kind: StmtKind::Loop(it), .. }) => {
                harmless += usize::from(
                    matches!(&it.kind, LoopKind::ForEach(each) if is_it(&each.source) || is_view(&each.source)),
                );
            }
            Part::Stmt(Stmt { kind: StmtKind::Return(Some(value)), .. }) => harmless += usize::from(is_it(value)),
            // A local class may capture it, and an entry may write it.
            Part::Stmt(Stmt { kind: StmtKind::LocalClass(_), .. }) => uses += 1,
            Part::Expr(Expr { kind: ExprKind::New(new), .. }) => uses += usize::from(new.anonymous.is_some()),
            Part::Expr(expr @ Expr { kind: ExprKind::Call(call), .. }) => {
                let is_entry = |it: &Expr| it.ty.class_id().is_some_and(|it| it.0 == "java/util/Map$Entry");
                let is_own = call.receiver.as_ref().is_some_and(is_it);
                uses += usize::from(call.arguments.iter().any(is_entry) || method(db, call.method).name == "setValue");
                harmless += usize::from(is_own && !is_view(expr) && keeps_non_null(db, call));
            }
            Part::Expr(lambda @ Expr { kind: ExprKind::Lambda(_), .. }) => {
                uses += usize::from(Part::Expr(lambda).has_expr(&mut |it| is_it(it)))
            }
            Part::Expr(expr) => uses += usize::from(is_it(expr)),
            Part::Stmt(_) => {}
        }
        true
    });
    starts_empty && uses == harmless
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
