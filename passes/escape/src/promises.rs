//! What the contract of a library method says of its result, or of the object that a constructor makes.

use jvouch_contracts::*;
use jvouch_semantics::model::{FieldId, Flags, MethodId, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{Db, MethodKey, field, method};

use crate::kinds::is_mutable;

/// The ghost flag that specs set to false for an unmodifiable object. It is also false for a view of an array, which
/// can still be written.
const SUPPORTS_CHANGE: &str = "growable";

/// What a contract says about its result. Operands are numbered with 0 for the receiver and from 1 for the parameters.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Promises {
    /// The operand that is the result.
    pub returned: Option<usize>,
    /// The operands whose state the result may share.
    pub shown: Vec<usize>,
    /// Whether no other code has the result, though other code may have an object that it is a view of.
    pub is_own: bool,
    pub is_unmodifiable: bool,
}

pub(crate) fn promises(db: &dyn Db, id: MethodId) -> &Promises {
    promises_query(db, id.key(db))
}

#[salsa::tracked]
fn promises_query(db: &dyn Db, key: MethodKey) -> Promises {
    let id = key.id(db);
    let (declared, called) = (method(db, id), contract(db, id));
    let is_subject = subject_of(db, id);
    let made = if declared.is_constructor() { &Type::class(id.class) } else { &declared.result };
    let mut found = Promises {
        returned: called
            .sure_result()
            .and_then(|it| operand_number(unconverted(it)))
            .filter(|it| *it <= declared.parameters.len()),
        is_own: declared.is_constructor() || called.ensures().any(promises_fresh_result),
        ..Promises::default()
    };
    let is_written_here = |conjunct: &Expr| called.ensures().flat_map(conjuncts).any(|it| std::ptr::eq(it, conjunct));
    for (conjunct, is_subject) in unfolded(db, called.ensures(), is_subject) {
        match &conjunct.kind {
            ExprKind::Binary(BinaryOp::Equal, left, right)
                if is_written_here(conjunct) && !is_subject(unconverted(right)) =>
            {
                let is_link = ghost_of(left, is_subject).is_some_and(|it| {
                    field(db, it).flags.contains(Flags::GHOST | Flags::FINAL) && is_mutable(db, &field(db, it).ty)
                });
                found.shown.extend(root_operand(right).filter(|it| is_link && *it <= declared.parameters.len()));
            }
            ExprKind::Unary(UnaryOp::Not, flag) => {
                found.is_unmodifiable |=
                    ghost_of(flag, is_subject).is_some_and(|it| field(db, it).name == SUPPORTS_CHANGE)
            }
            _ => {}
        }
    }
    let may_share = !shared_by_result(db, id).is_empty();
    found.is_own |= !may_share && class_of(db, made).is_some_and(|it| !owner_fields(db, it).is_empty());
    if found.returned.is_none() && (may_share || !found.is_own && found.shown.is_empty()) && !made.is_variable() {
        found.shown.extend(candidates(db, id, made));
        found.shown.sort();
        found.shown.dedup();
    }
    let is_array = |number: &usize| {
        number.checked_sub(1).and_then(|it| declared.parameters.get(it)).is_some_and(|it| it.ty.element().is_some())
    };
    found.is_unmodifiable &= !found.shown.iter().any(is_array);
    found
}

/// The operands that the result may be a view of, if its spec does not say.
fn candidates(db: &dyn Db, id: MethodId, made: &Type) -> Vec<usize> {
    let declared = method(db, id);
    let receiver = (!declared.is_static() && !declared.is_constructor()).then(|| (0, Type::class(id.class)));
    let parameters = declared.parameters.iter().enumerate().map(|(index, it)| (index + 1, it.ty.clone()));
    let mut operands: Vec<_> = receiver.into_iter().chain(parameters).collect();
    operands.retain(|(_, ty)| is_mutable(db, made) && is_mutable(db, ty) && !ty.is_variable() && *ty != Type::object());
    // A method that is given an array to fill returns that array or a new one.
    if operands.iter().any(|(_, ty)| ty == made && ty.element().is_some()) {
        operands.retain(|(_, ty)| ty == made);
    }
    operands.into_iter().map(|it| it.0).collect()
}

type IsSubject = fn(&Expr) -> bool;

fn subject_of(db: &dyn Db, id: MethodId) -> IsSubject {
    if method(db, id).is_constructor() { is_this } else { is_result }
}

/// The conjuncts of the conditions, with each call of a model method on the subject replaced by its definition.
fn unfolded<'a>(
    db: &'a dyn Db,
    conditions: impl Iterator<Item = &'a Expr>,
    is_subject: IsSubject,
) -> Vec<(&'a Expr, IsSubject)> {
    let unfold = |conjunct: &'a Expr| match &conjunct.kind {
        ExprKind::Call(call) if call.receiver.as_ref().is_some_and(is_subject) => {
            unfolded(db, contract(db, call.method).ensures().find_map(defining_value).into_iter(), is_this)
        }
        _ => vec![(conjunct, is_subject)],
    };
    conditions.flat_map(conjuncts).flat_map(unfold).collect()
}

fn ghost_of(expr: &Expr, is_subject: IsSubject) -> Option<FieldId> {
    let ExprKind::Field { receiver: Some(receiver), field } = &unconverted(expr).kind else { return None };
    is_subject(unconverted(receiver)).then_some(*field)
}

pub(crate) fn operand_number(expr: &Expr) -> Option<usize> {
    match expr.kind {
        ExprKind::This(_) => Some(0),
        ExprKind::Local(id) => Some(id.0 as usize + 1),
        _ => None,
    }
}

fn root_operand(expr: &Expr) -> Option<usize> {
    match &unconverted(expr).kind {
        ExprKind::Field { receiver, .. } => root_operand(receiver.as_deref()?),
        _ => operand_number(unconverted(expr)),
    }
}

/// Whether a built-in method may make an object that has the flag, from operands that lack it.
pub(crate) fn may_raise_flag(db: &dyn Db, id: MethodId, flag: FieldId) -> bool {
    let declared = method(db, id);
    let made = if declared.is_constructor() { Some(id.class) } else { declared.result.class_id() };
    let Some(made) = made.filter(|it| extends(db, *it, flag.class)) else { return false };
    let below = supertypes(db, made).iter().filter(|it| **it != flag.class);
    let invariants = unfolded(db, below.flat_map(|it| built_in_invariants(db, *it, false)), is_this);
    let postconditions = unfolded(db, contract(db, id).ensures(), subject_of(db, id));
    let is_namesake = |expr: &Expr| matches!(expr.kind, ExprKind::Field { field: it, .. } if field(db, it).name == field(db, flag).name);
    invariants.into_iter().chain(postconditions).any(|(conjunct, is_subject)| match &conjunct.kind {
        ExprKind::Unary(UnaryOp::Not, denied) if is_namesake(denied) => false,
        ExprKind::Binary(BinaryOp::Equal, left, right) if is_namesake(left) && is_namesake(right) => false,
        _ => Part::Expr(conjunct).has_expr(&mut |it| ghost_of(it, is_subject) == Some(flag)),
    })
}
