//! Whether code can tell that a parameter is null, other than by failing on it.

use jvouch_semantics::model::MethodId;
use jvouch_semantics::tree::{Call, Expr, ExprKind, LocalId, Owner, Part};
use jvouch_semantics::{Db, method};

use crate::{class_of, code_of, implementations, is_in_jdk, is_source, is_virtual};

/// How many calls deep a parameter is followed.
const MOST_CALLS: u32 = 3;

/// Whether the method may treat a null argument specially. If not, a run with null is the same as one with an object up
/// to the first dereference, where it throws.
pub(crate) fn may_notice_null(db: &dyn Db, id: MethodId, index: usize) -> bool {
    notices(db, id, index, MOST_CALLS)
}

fn notices(db: &dyn Db, id: MethodId, index: usize, depth: u32) -> bool {
    let Some(code) = code_of(db, Owner::Method(id)) else { return depth < MOST_CALLS };
    if depth == 0 {
        return true;
    }
    let mut found = false;
    code.block.walk(&mut |parent| {
        // A conversion is skipped here, and checked as part of the expression that uses its value.
        if !matches!(parent, Part::Expr(Expr { kind: ExprKind::Convert { .. }, .. })) {
            parent.for_each_child(&mut |child| {
                let is_used = matches!(child, Part::Expr(it) if is_parameter(it, index));
                found = found || is_used && !is_blind(db, parent, index, depth);
            });
        }
        !found
    });
    found
}

fn is_parameter(expr: &Expr, index: usize) -> bool {
    match &expr.kind {
        ExprKind::Convert { operand, .. } => is_parameter(operand, index),
        kind => *kind == ExprKind::Local(LocalId(index as u32)),
    }
}

/// Whether this use of the parameter dereferences it, or treats null like an object.
fn is_blind(db: &dyn Db, usage: Part<'_>, index: usize, depth: u32) -> bool {
    let Part::Expr(usage) = usage else { return false };
    match &usage.kind {
        ExprKind::Field { .. } | ExprKind::Length(_) => true,
        ExprKind::Binary(_, left, right) => [left, right].iter().any(|it| is_this(it)),
        ExprKind::Call(call) => {
            let mut given = call.arguments.iter().enumerate().filter(|it| is_parameter(it.1, index));
            given.all(|(at, _)| is_blind_callee(db, call, at, depth))
        }
        _ => false,
    }
}

fn is_this(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Convert { operand, .. } if is_this(operand)) || crate::is_this(expr)
}

/// Whether the callee cannot notice a null at this position. The JDK only passes a value of a type variable on to
/// callbacks, as a comparator does, and those are checked themselves.
fn is_blind_callee(db: &dyn Db, call: &Call, at: usize, depth: u32) -> bool {
    match is_in_jdk(db, call.method.class) {
        true => method(db, call.method).parameters.get(at).is_some_and(|it| it.ty.is_variable()),
        false => {
            let known = call.receiver.as_ref().filter(|_| is_virtual(db, call)).and_then(|it| class_of(db, &it.ty));
            let overriders = known.into_iter().flat_map(|it| implementations(db, call.method, it)).map(|it| it.1);
            overriders.chain([call.method]).all(|it| is_source(db, it.class) && !notices(db, it, at, depth - 1))
        }
    }
}
