//! The invariants that a class's code suggests.

use itertools::Itertools;
use jvouch_contracts::{is_non_null_field, is_this};
use jvouch_semantics::Db;
use jvouch_semantics::model::{Class, FieldId, Flags, Type};
use jvouch_semantics::tree::{BinaryOp::*, Expr, ExprKind};

use crate::code;
use crate::spec::*;

const MOST_INVARIANTS: usize = 24;

/// Whether the condition reads only final fields of `this`. For those, callers already know what the constructors
/// establish.
pub(crate) fn is_of_final_fields(db: &dyn Db, condition: &Expr) -> bool {
    let may_change = |it: &Expr| match &it.kind {
        ExprKind::Field { receiver, field } => {
            !receiver.as_deref().is_some_and(is_this)
                || !jvouch_semantics::field(db, *field).flags.contains(Flags::FINAL)
        }
        kind => matches!(kind, ExprKind::Local(_) | ExprKind::Element { .. } | ExprKind::Call(_)),
    };
    has(condition, is_this) && !has(condition, may_change)
}

/// Nullness, signs, array bounds and order of the fields that only the class can write, each with its weaker forms.
pub(crate) fn class_invariants(db: &dyn Db, class: &Class) -> Vec<Vec<Expr>> {
    let is_own = |flags: Flags| {
        flags.intersects(Flags::PRIVATE | Flags::FINAL)
            && !flags.intersects(Flags::STATIC | Flags::IMPLICIT | Flags::GHOST)
    };
    let ids = (0..)
        .zip(&class.fields)
        .filter(|(_, it)| is_own(it.flags))
        .map(|(index, _)| FieldId { class: class.id, index });
    let fields = ids.map(|id| (id, field(db, Some(this(class.id)), id))).collect_vec();
    let of_type = |test: fn(&Type) -> bool| fields.iter().filter(move |(_, it)| test(&it.ty));
    let integers = of_type(|it| *it == Type::INT || *it == Type::LONG);
    let at_most = |low: &Expr, high: &Expr| vec![binary(Less, low, high), binary(LessOrEqual, low, high)];

    let is_field =
        |expr: &Expr, id: FieldId| has(expr, |it| matches!(it.kind, ExprKind::Field { field, .. } if field == id));
    let comparisons =
        class.methods.iter().flat_map(|it| code::expressions(db, it.id)).filter_map(|it| match &it.kind {
            ExprKind::Binary(Less | LessOrEqual | Greater | GreaterOrEqual | Equal | NotEqual, left, right) => {
                Some((left, right))
            }
            _ => None,
        });
    let comparisons = comparisons.collect_vec();
    let are_compared = |one, other| {
        comparisons.iter().any(|(left, right)| {
            [(one, other), (other, one)].iter().any(|it| is_field(left, it.0) && is_field(right, it.1))
        })
    };

    let nullable = of_type(Type::is_reference).filter(|(id, _)| !is_non_null_field(db, *id));
    let mut forms = nullable.map(|(_, it)| vec![is_set(it)]).collect_vec();
    forms.extend(integers.clone().map(|(_, it)| at_most(&number(0), it)));
    let arrays = of_type(|it| it.element().is_some()).collect_vec();
    forms.extend(
        integers.clone().cartesian_product(arrays).map(|((_, index), (_, array))| at_most(index, &length(array))),
    );
    let pairs = integers
        .clone()
        .cartesian_product(integers)
        .filter(|(one, other)| one.0 != other.0 && are_compared(one.0, other.0));
    forms.extend(pairs.map(|((_, low), (_, high))| at_most(low, high)));
    forms.into_iter().filter(|it| !is_of_final_fields(db, &it[0])).take(MOST_INVARIANTS).collect()
}
