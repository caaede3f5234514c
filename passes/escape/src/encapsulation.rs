//! Decides whether the representation of a model field belongs to its object alone.

use jvouch_contracts::*;
use jvouch_semantics::model::Flags;
use jvouch_semantics::tree::*;
use jvouch_semantics::{Db, field};

use crate::is_confined;

/// Whether only the code of its own class can change the representation, and a write to one object affects no other.
pub fn is_encapsulated(db: &dyn Db, representation: &Expr) -> bool {
    let is_held = |expr: &Expr| match &expr.kind {
        ExprKind::Field { receiver: Some(receiver), field } => {
            is_this(receiver) && is_confined(db, *field) && expr.ty.class_id().is_none_or(|it| !is_source(db, it))
        }
        _ => false,
    };
    !Part::Expr(representation).has_expr(&mut |expr| match &expr.kind {
        ExprKind::Field { receiver, field: id } => {
            let is_own = receiver.as_deref().is_some_and(|it| is_this(it) || is_held(it))
                && !field(db, *id).flags.contains(Flags::MODEL);
            !is_own && !HeapField::Declared(*id).is_final(db)
        }
        ExprKind::Element { array, .. } => !is_held(array),
        ExprKind::Call(call) => {
            !call.receiver.as_ref().is_some_and(is_held) || call.arguments.iter().any(|it| !is_immutable(&it.ty))
        }
        ExprKind::Spec(spec) => matches!(
            **spec,
            SpecExpr::Description(_)
                | SpecExpr::BuiltIn(BuiltIn::InvariantFor | BuiltIn::Steps | BuiltIn::NonNullElements, _)
        ),
        _ => false,
    })
}
