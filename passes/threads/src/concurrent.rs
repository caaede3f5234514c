//! Which values may be atomics or concurrent collections.

use itertools::Itertools;
use jvouch_contracts::*;
use jvouch_core::{Operands, Stmt, StmtKind, Value, walk_deep};
use jvouch_semantics::model::{ClassId, FieldId, Type};
use jvouch_semantics::tree::{Expr, ExprKind, LocalId, Owner};
use jvouch_semantics::{Db, File, body_owner, field, method, source_files, uses};

use crate::index::{members_in, users};
use crate::paths::{Locals, uncast};
use crate::shipped::{Fact, shipped_record};

fn concurrent_type(db: &dyn Db, ty: &Type) -> Option<ClassId> {
    concurrent_class(db, class_of(db, ty)?)
}

/// The concurrent class of the object in the field, judged by the field's type or by the values assigned to it.
pub fn concurrent_class_in(db: &dyn Db, id: FieldId) -> Option<ClassId> {
    let assigned = || contents(db, id).class.as_ref().filter(|_| is_source(db, id.class));
    concurrent_type(db, &field(db, id).ty)
        .or_else(|| concurrent_type(db, assigned()?))
        .or_else(|| shipped_record(db, id)?.concurrent)
}

/// The concurrent class of an object that the operand is known to be, or to be a view of.
fn known_class(db: &dyn Db, locals: &Locals<'_>, operand: &Expr, seen: &mut Vec<LocalId>) -> Option<ClassId> {
    concurrent_type(db, &operand.ty).or_else(|| match &operand.kind {
        ExprKind::Convert { operand, .. } => known_class(db, locals, operand, seen),
        ExprKind::Conditional { then, otherwise, .. } => {
            [then, otherwise].iter().find_map(|it| known_class(db, locals, it, seen))
        }
        ExprKind::Field { field, .. } => concurrent_class_in(db, *field),
        ExprKind::Local(id) if !seen.contains(id) => {
            seen.push(*id);
            let (first, later) = locals.sources(*id);
            let from: Vec<&Expr> = match first {
                Some(Value::Call(call)) if makes_concurrent(db, call.method).is_some() => {
                    return makes_concurrent(db, call.method);
                }
                Some(Value::Call(call))
                    if !is_source(db, call.method.class) && !shared_by_result(db, call.method).is_empty() =>
                {
                    call.operands()
                }
                Some(Value::Operand(value)) => vec![value],
                _ => Vec::new(),
            };
            from.into_iter().chain(later.iter().copied()).find_map(|it| known_class(db, locals, it, seen))
        }
        _ => None,
    })
}

/// The class that declares a static factory such as `ConcurrentHashMap.newKeySet`, whose result is backed by an
/// instance of that class.
fn makes_concurrent(db: &dyn Db, id: jvouch_semantics::model::MethodId) -> Option<ClassId> {
    concurrent_class(db, id.class).filter(|_| method(db, id).is_static() && !is_immutable(&method(db, id).result))
}

pub(crate) fn is_known_concurrent(db: &dyn Db, locals: &Locals<'_>, operand: &Expr) -> bool {
    known_class(db, locals, operand, &mut Vec::new()).is_some()
}

/// Returns false only if the operand is certainly neither a concurrent object nor a view of one.
pub fn may_be_concurrent(db: &dyn Db, locals: &Locals<'_>, operand: &Expr) -> bool {
    let is_made_here = || match (&uncast(operand).kind, locals.value(operand)) {
        (ExprKind::Field { field, .. }, _) => is_source(db, field.class) && contents(db, *field).class.is_some(),
        (_, value) => matches!(value, Some((_, Value::New(_)))),
    };
    is_known_concurrent(db, locals, operand) || !loose_concurrent_classes(db).is_empty() && !is_made_here()
}

/// The concurrent classes whose instances the build stores under a type that hides their concurrency, such as `Map`.
#[salsa::tracked(returns(deref))]
pub fn loose_concurrent_classes(db: &dyn Db) -> Vec<ClassId> {
    let compiled = Fact::Loosens.subjects(db).map(ClassId::named);
    source_files(db).iter().flat_map(|it| loosened_in(db, *it)).copied().chain(compiled).sorted().dedup().collect()
}

#[salsa::tracked(returns(deref))]
pub(crate) fn loosened_in(db: &dyn Db, file: File) -> Vec<ClassId> {
    let is_collection =
        |it: &ClassId| is_in_jdk(db, *it) && concurrent_class(db, *it).is_some() && holds_elements(db, *it);
    let names_one = |it: &Owner| uses(db, body_owner(db, *it)).classes.iter().any(is_collection);
    let (mut members, mut loose, mut next) = (members_in(db, file).filter(names_one).collect_vec(), Vec::new(), 0);
    while let Some(&owner) = members.get(next) {
        next += 1;
        let Some(body) = jvouch_core::body(db, owner) else { continue };
        let locals = Locals::of(body);
        walk_deep(&body.block, &mut |stmt| {
            if let StmtKind::Write { place: Expr { kind: ExprKind::Field { field, .. }, .. }, .. } = &stmt.kind
                && concurrent_class_in(db, *field).is_some()
            {
                members.extend(users(db, *field).iter().filter(|it| !members.contains(it)).collect_vec());
            }
            let given = given_away(db, stmt, &body.result).into_iter();
            loose.extend(given.filter_map(|it| known_class(db, &locals, it, &mut Vec::new())).filter(is_collection));
        });
    }
    loose
}

/// The operands that the statement stores, returns or passes under a type that is not concurrent.
fn given_away<'a>(db: &dyn Db, stmt: &'a Stmt, result: &Type) -> Vec<&'a Expr> {
    let hides = |ty: &Type| concurrent_type(db, ty).is_none();
    match (&stmt.kind, stmt.call()) {
        (StmtKind::Write { place: Expr { kind: ExprKind::Field { field, .. }, .. }, value }, _) => {
            concurrent_class_in(db, *field).is_none().then_some(value).into_iter().collect()
        }
        (StmtKind::Write { place, value }, _) => hides(&place.ty).then_some(value).into_iter().collect(),
        (StmtKind::Return(value), _) => value.iter().filter(|_| hides(result)).collect(),
        (StmtKind::Let(_, Value::ArrayLiteral(elements)), _) => elements.iter().collect(),
        (_, Some(call)) => {
            // A built-in method keeps an element that it is passed, but only reads a collection.
            let is_kept = |ty: &Type| hides(ty) && (!contract(db, call.method).built_in || ty.is_variable());
            call.arguments
                .iter()
                .zip(&method(db, call.method).parameters)
                .filter(|it| is_kept(&it.1.ty))
                .map(|it| it.0)
                .collect()
        }
        _ => Vec::new(),
    }
}
