//! Quick, flow-insensitive analyses of source code.

use jvouch_core::hierarchy::{descendants, is_immutable, is_in_jdk, is_source};
use jvouch_core::{Body, Call, Operands, Stmt, StmtKind, Value, body, compiled_body, walk, walk_deep};
use jvouch_semantics::model::{FieldId, Flags, MethodId, Type};
use jvouch_semantics::tree::{BinaryOp, Conversion, Expr, ExprKind, LocalId, Owner, Part};
use jvouch_semantics::{
    Db, File, MethodKey, class, classes_in, field, implementation, method, named_classes_in, owners, source_files,
};

use crate::View;
use crate::declared::{is_marked, signature};
use crate::types::{Level, Nullness};

/// The operands whose value this one may have.
pub(crate) fn sources_of(operand: &Expr) -> Vec<&Expr> {
    match &operand.kind {
        ExprKind::Conditional { then, otherwise, .. } => [sources_of(then), sources_of(otherwise)].concat(),
        ExprKind::Convert { conversion: Conversion::Cast, operand, .. } => sources_of(operand),
        _ => vec![operand],
    }
}

enum Origin<'a> {
    Operand(&'a Expr),
    Value(&'a Value),
    Parameter(usize),
}

/// Where the value of an operand may come from, through the locals that `follows` accepts.
fn origins<'a>(code: &'a Body, operand: &'a Expr, follows: &dyn Fn(LocalId) -> bool) -> Vec<Origin<'a>> {
    let (mut found, mut seen, mut pending) = (Vec::new(), Vec::new(), sources_of(operand));
    while let Some(operand) = pending.pop() {
        match operand.kind {
            ExprKind::Local(id) if seen.contains(&id) => {}
            ExprKind::Local(id) if follows(id) => {
                seen.push(id);
                let (position, mut is_declared) = (code.parameters.iter().position(|it| it.id == id), false);
                walk_deep(&code.block, &mut |stmt| {
                    is_declared |= matches!(&stmt.kind, StmtKind::Let(it, _) | StmtKind::Declare(it) if it.id == id);
                    match &stmt.kind {
                        StmtKind::Let(it, Value::Operand(value)) if it.id == id => pending.extend(sources_of(value)),
                        StmtKind::Assign(it, value) if *it == id => pending.extend(sources_of(value)),
                        StmtKind::Let(it, value) if it.id == id => found.push(Origin::Value(value)),
                        _ => {}
                    }
                });
                found.extend((!is_declared).then(|| position.map_or(Origin::Operand(operand), Origin::Parameter)));
            }
            _ => found.push(Origin::Operand(operand)),
        }
    }
    found
}

pub(super) fn shows_null(db: &dyn Db, id: MethodId) -> bool {
    #[salsa::tracked(returns(copy))]
    fn shows_null_query(db: &dyn Db, key: MethodKey) -> bool {
        let Some(code) = body(db, Owner::Method(key.id(db))) else { return false };
        let is_tested = |id: LocalId| {
            let tests = |it: &Expr| matches!(&it.kind, ExprKind::Binary(BinaryOp::Equal | BinaryOp::NotEqual, one, other) if [one, other].iter().any(|it| it.kind == ExprKind::Local(id)));
            code.has(|stmt| stmt.operands().into_iter().any(|it| Part::Expr(it).has_expr(&mut |it| tests(it))))
        };
        let is_null = |origin: &Origin| match origin {
            Origin::Operand(it) => it.kind == ExprKind::Null,
            Origin::Value(Value::Call(call)) => {
                signature(db, call.method, View::Lenient).result.nullness.level == Level::Nullable
                    && crate::declared::promises(db, call.method).clauses.is_empty()
            }
            _ => false,
        };
        code.has(|it| matches!(&it.kind, StmtKind::Return(Some(value)) if origins(code, value, &|it| !is_tested(it)).iter().any(is_null)))
    }
    shows_null_query(db, id.key(db))
}

/// Whether a private or package-private field is never assigned null after its object is constructed.
pub(crate) fn is_never_nulled(db: &dyn Db, id: FieldId) -> bool {
    let (flags, Some((owner, anchor))) =
        (field(db, id).flags, class(db, id.class).and_then(|it| Some((it, it.anchor?))))
    else {
        return false;
    };
    let is_in_package = |file: &&File| {
        named_classes_in(db, **file).first().and_then(|it| class(db, *it)).is_some_and(|it| it.package == owner.package)
    };
    match flags & Flags::ACCESS {
        Flags::PRIVATE => !nulled_fields(db, anchor.file()).contains(&id),
        access => {
            access.is_empty()
                && source_files(db).iter().filter(is_in_package).all(|it| !nulled_fields(db, *it).contains(&id))
        }
    }
}

/// The fields to which the file's code may assign null, once their objects have been built.
#[salsa::tracked(returns(deref))]
fn nulled_fields(db: &dyn Db, file: File) -> Vec<FieldId> {
    let mut nulled = Vec::new();
    for owner in classes_in(db, file).iter().flat_map(|it| owners(db, *it)).map(|it| it.owner) {
        let Some(code) = body(db, owner) else { continue };
        let declared = if let Owner::Method(it) = owner { Some(it) } else { None };
        let is_object = |origin: &Origin| match origin {
            Origin::Operand(it) => {
                matches!(it.kind, ExprKind::Constant(_) | ExprKind::This(_) | ExprKind::ClassLiteral(_))
            }
            Origin::Value(Value::Call(call)) => {
                signature(db, call.method, View::Lenient).result.nullness == Nullness::NON_NULL
            }
            Origin::Value(_) => true,
            Origin::Parameter(index) => declared
                .is_some_and(|it| signature(db, it, View::Lenient).parameters[*index].nullness == Nullness::NON_NULL),
        };
        let mut at_start = Vec::new();
        if declared.is_none_or(|it| method(db, it).is_constructor()) {
            walk(&code.block, &mut |stmt| at_start.push(std::ptr::from_ref(stmt)));
        }
        walk_deep(&code.block, &mut |stmt| {
            let StmtKind::Write { place: Expr { kind: ExprKind::Field { field: id, receiver }, ty, .. }, value } =
                &stmt.kind
            else {
                return;
            };
            let is_own =
                receiver.as_ref().map_or(owner == Owner::Field(*id), |it| it.kind == ExprKind::This(owner.class()));
            let is_harmless = !ty.is_reference()
                || is_own && at_start.contains(&std::ptr::from_ref(stmt))
                || origins(code, value, &|_| true).iter().all(is_object);
            nulled.extend((!is_harmless).then_some(*id));
        });
    }
    nulled
}

/// The code that each call of the method runs, as far as this build can tell.
fn only_code(db: &dyn Db, id: MethodId) -> Option<&Body> {
    let code = match is_source(db, id.class) {
        true => body(db, Owner::Method(id))?,
        false => is_marked(db, id.class, Some(id)).then(|| compiled_body(db, id))??,
    };
    let is_kept = || descendants(db, id.class).iter().all(|it| implementation(db, *it, id) == Some(id));
    (!super::is_overridable(db, id) || !method(db, id).flags.contains(Flags::DEFAULT) && is_kept()).then_some(code)
}

/// The field of `this` that a method does nothing but return.
pub(crate) fn getter_field(db: &dyn Db, call: &Call) -> Option<FieldId> {
    #[salsa::tracked(returns(copy))]
    fn getter_query(db: &dyn Db, key: MethodKey) -> Option<FieldId> {
        let [Stmt { kind: StmtKind::Return(Some(value)), .. }] = &only_code(db, key.id(db))?.block[..] else {
            return None;
        };
        let ExprKind::Field { receiver: Some(receiver), field } = &value.kind else { return None };
        (receiver.kind == ExprKind::This(key.id(db).class)).then_some(*field)
    }
    let may_be = call.arguments.is_empty() && call.receiver.is_some() && !is_in_jdk(db, call.method.class);
    may_be.then(|| getter_query(db, call.method.key(db))).flatten()
}

/// Whether a method of the source neither stores anything in the array or container that it is given, nor keeps it.
pub(crate) fn only_reads(db: &dyn Db, id: MethodId, index: usize) -> bool {
    let Some(code) = only_code(db, id).filter(|_| is_source(db, id.class)) else { return false };
    let (mut names, mut is_read) = (Vec::from_iter(code.parameters.get(index).map(|it| it.id)), true);
    walk_deep(&code.block, &mut |stmt| {
        let is_named = |it: &Expr| {
            sources_of(it).iter().any(|it| match &it.kind {
                ExprKind::Element { array, .. } => {
                    !is_immutable(&it.ty) && matches!(array.kind, ExprKind::Local(id) if names.contains(&id))
                }
                kind => matches!(kind, ExprKind::Local(id) if names.contains(id)),
            })
        };
        let takes_nothing = |call: &Call| {
            let parameters = method(db, call.method).parameters.iter();
            is_in_jdk(db, call.method.class)
                && parameters.map(|it| &it.ty).all(|it| is_immutable(it) || *it == Type::object())
                && !call.arguments.iter().any(is_named)
        };
        let is_derived = match &stmt.kind {
            StmtKind::Write { place, .. } if Part::Expr(place).has_expr(&mut |it| is_named(it)) => None,
            _ if !stmt.operands().into_iter().any(is_named) => Some(false),
            StmtKind::Check(_) => Some(false),
            StmtKind::Let(_, Value::Operand(_)) => Some(true),
            _ => stmt.call().is_some_and(takes_nothing).then_some(true),
        };
        is_read &= is_derived.is_some();
        if let StmtKind::Let(variable, _) = &stmt.kind
            && is_derived == Some(true)
            && variable.ty.any(&mut |it| {
                matches!(it, Type::Array(_) | Type::Captured(_))
                    || it.as_class().is_some_and(|it| jvouch_core::is_raw(db, &Type::class(it.class)))
            })
        {
            names.push(variable.id);
        }
    });
    is_read && !code.has(|it| matches!(&it.kind, StmtKind::Let(_, Value::New(new)) if !jvouch_core::captured_locals(db, new.class).is_empty()))
}
